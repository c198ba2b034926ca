import jsep from "jsep";
import { causeOf, InputError } from "../common/errors.js";
import { didYouMean, printable, quote } from "../common/text.js";

export const MAX_EXPRESSION_LENGTH = 1000;

const POWER_PRECEDENCE = 11;
const ALLOWED = "Use numbers, + - * / % ^ **, brackets, and abs min max round floor ceil sqrt.";

const OPERATORS = new Map<string, (a: number, b: number) => number>([
  ["+", (a, b) => a + b],
  ["-", (a, b) => a - b],
  ["*", (a, b) => a * b],
  ["/", (a, b) => a / b],
  ["%", (a, b) => a % b],
  ["^", (a, b) => a ** b],
  ["**", (a, b) => a ** b],
]);

const FUNCTIONS = new Map<string, (...values: number[]) => number>([
  ["abs", Math.abs],
  ["min", Math.min],
  ["max", Math.max],
  ["round", Math.round],
  ["floor", Math.floor],
  ["ceil", Math.ceil],
  ["sqrt", Math.sqrt],
]);

jsep.addBinaryOp("^", POWER_PRECEDENCE, true);
// jsep binds a sign tighter than a power, and forgets brackets. Marking them lets -2^2 differ from (-2)^2.
jsep.hooks.add("gobble-token", function markBrackets(this: jsep.HookScope, env: { node?: jsep.Expression }) {
  if (this.char !== "(") return;
  const group = this.gobbleGroup();
  if (!group) this.throwError("Empty brackets");
  env.node = { ...(group as jsep.Expression), isBracketed: true };
});

/** Evaluates arithmetic. The text is parsed into a tree and only listed nodes are computed: nothing runs as code. */
export function calculate(expression: string): number {
  if (expression.length > MAX_EXPRESSION_LENGTH) {
    throw new InputError(
      `"expression" has ${expression.length} characters, and the limit is ${MAX_EXPRESSION_LENGTH}. Split it up.`,
    );
  }
  const stranger = /[^\w\s.,+\-*/%^()]/u.exec(expression)?.[0];
  if (stranger !== undefined) throw new InputError(`"expression" cannot hold ${quote(stranger)}. ${ALLOWED}`);
  // jsep would read max(1 000) as two arguments.
  if (/[\w.)]\s+[\w.]|[\d.)]\s*\(|\)[\w.]/.test(expression)) {
    throw new InputError(`"expression" has two values with no operator between them. ${ALLOWED}`);
  }
  let tree: jsep.Expression;
  try {
    tree = jsep(expression);
  } catch (error) {
    throw new InputError(`"expression" cannot be read: ${printable(causeOf(error))}. ${ALLOWED}`);
  }
  // Adding zero turns -0 into 0.
  return evaluate(tree) + 0;
}

function evaluate(node: jsep.Expression): number {
  const value = compute(node as jsep.CoreExpression);
  if (Number.isFinite(value)) return value;
  throw new InputError(
    "The result is not a finite number. Look for a division by zero or a root of a negative.",
  );
}

function compute(node: jsep.CoreExpression): number {
  if (node.type === "Literal" && typeof node.value === "number") return node.value;
  if (node.type === "UnaryExpression") return sign(node) * evaluate(node.argument);
  if (node.type === "BinaryExpression") {
    const left = node.left as jsep.CoreExpression;
    const isPower = node.operator === "^" || node.operator === "**";
    if (isPower && left.type === "UnaryExpression" && !left.isBracketed) {
      return sign(left) * evaluate({ ...node, left: left.argument });
    }
    return OPERATORS.get(node.operator)!(evaluate(left), evaluate(node.right));
  }
  if (node.type === "CallExpression" && node.callee.type === "Identifier") {
    return call(String(node.callee.name), node.arguments.map(evaluate));
  }
  throw new InputError(`"expression" is not one piece of arithmetic. ${ALLOWED}`);
}

function sign({ operator }: jsep.UnaryExpression): number {
  return operator === "-" ? -1 : 1;
}

function call(name: string, values: number[]): number {
  const apply = FUNCTIONS.get(name.toLowerCase());
  if (!apply)
    throw new InputError(
      `There is no function ${quote(name)}.${didYouMean(name, FUNCTIONS.keys())} ${ALLOWED}`,
    );
  const takesMany = apply === Math.min || apply === Math.max;
  if (values.length === 1 || (takesMany && values.length > 1)) return apply(...values);
  throw new InputError(
    `${name} takes ${takesMany ? "one number or more" : "one number"}, not ${values.length}.`,
  );
}
