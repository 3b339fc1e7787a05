// Making elements. A string that is given as a child is always text, never markup.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Give a <select> its [value, text] choices. */
export function fill(select, choices, chosen) {
  select.replaceChildren(...choices.map(([value, text]) => new Option(text, value)));
  select.value = chosen;
  return select;
}

export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);
