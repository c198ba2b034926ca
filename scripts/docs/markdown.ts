export const GENERATED = "<!-- Written by `npm run docs` from the definitions in src/. Do not edit. -->";

export function fenced(language: string, text: string): string {
  return `\`\`\`${language}\n${text}\n\`\`\``;
}

export function page(...blocks: string[]): string {
  return `${blocks.filter((block) => block !== "").join("\n\n")}\n`;
}
