// Strings become text nodes, and never markup.
export function element<Tag extends keyof HTMLElementTagNameMap>(
    tag: Tag, properties: Partial<HTMLElementTagNameMap[Tag]> = {}, ...children: (Node | string)[]) {
  const made = document.createElement(tag);
  Object.assign(made, properties);
  made.append(...children);
  return made;
}

export function button(className: string, text: string, onclick: () => unknown) {
  return element("button", {type: "button", className, onclick}, text);
}
