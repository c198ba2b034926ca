type Attributes = Record<string, string | number | false | undefined>;
type Child = Node | string | false | undefined;

export function byId<Found extends Element = HTMLButtonElement>(id: string): Found {
  return document.querySelector<Found>(`#${id}`)!;
}

/** Text is only ever added as text nodes: task names come from anyone's suite. */
export function html(tag: string, attributes: Attributes, ...children: Child[]): HTMLElement {
  return fill(document.createElement(tag), attributes, children);
}

export function svg(tag: string, attributes: Attributes, ...children: Child[]): SVGElement {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function fill<Made extends Element>(element: Made, attributes: Attributes, children: Child[]): Made {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined && value !== false) element.setAttribute(name, String(value));
  }
  element.append(...children.filter((child) => child !== undefined && child !== false));
  return element;
}
