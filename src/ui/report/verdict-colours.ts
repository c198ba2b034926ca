/** From Okabe and Ito's palette, whose colours stay apart under each common kind of colour blindness. */
export const VERDICT_COLOURS = {
  exploration: "#0072b2",
  exploitation: "#d55e00",
  both: "#cc79a7",
  acceptable: "#009e73",
};
