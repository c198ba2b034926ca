const DATE = /20\d\d-?\d\d-?\d\d/;
/** What a name may carry beside the model: a date or a snapshot's number, a release channel, a file's format. */
const DECORATION = new RegExp(
  [
    DATE.source,
    "(?<=(preview|exp)-)\\d\\d-(20)?\\d\\d",
    "0\\d\\d|[01]\\d[0-3]\\d|2\\d[01]\\d",
    "latest|preview|exp|customtools|free|nitro|floor|cloud|instruct|it",
    "gguf|mlx|awq|gptq|\\dbit|b?fp?(8|16|32)|(ud-)?i?q\\d(-([01ksml]|xs|xxs|xl|nl))*",
  ]
    .map((pattern) => `-(${pattern})(?=-|$)`)
    .join("|"),
  "g",
);

/** Names that leave the choice of a model to a router or an assistant. */
const ANY_MODEL = /^(auto|default|best|opusplan)(-|$)/;
/** A word such as "sonnet" or "flash", which assistants take for their current model of that family. */
const FAMILY = /^[a-z]+(-lite)?$/;

/**
 * Whether the model that answered is the one that was asked for. A vendor's prefix, a folder, a date, a
 * quantization and the spelling do not make another model. A size or a tier, as in `gpt-4.1-mini`, does.
 */
export function isSameModel(asked: string, answered: string): boolean {
  const [wanted, got] = [bareName(asked), bareName(answered)];
  const dates = [asked, answered].flatMap((name) => DATE.exec(name)?.[0].replaceAll("-", "") ?? []);
  if (new Set(dates).size > 1) return false;
  if (wanted === got || got === "" || ANY_MODEL.test(wanted)) return true;
  // An alias that moves, such as gemini-flash-latest, stands for any version.
  if (FAMILY.test(wanted) || /-latest$/i.test(asked))
    return withoutVersion(got).includes(withoutVersion(wanted));
  return false;
}

function bareName(name: string): string {
  return name
    .toLowerCase()
    .replace(/^.*[/\\]/, "")
    .replace(/\[\w+\]$/, "")
    .replace(/^([a-z-]+\.)?(anthropic|meta|amazon|mistral|openai)\.|-v\d:\d$/g, "")
    .replace(/[^a-z\d]+/g, "-")
    .replace(DECORATION, "")
    .replace(/(?<=\d)-0$/, "");
}

const withoutVersion = (name: string): string => `-${name}-`.replace(/-v?\d+(?=-)/g, "");
