/** Commands that are started so often that each is also built as one file, which loads in a single read. */
export const QUICK_STARTS: readonly string[] = ["serve", "evaluate"];
