// Making elements. A string that is given as a child is always text, never markup.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const pair of Object.entries(attributes)) made.setAttribute(...pair);
  made.append(...children);
  return made;
}

export const row = (title, ...figures) =>
  element("tr", {}, element("th", { scope: "row" }, ...title), ...figures.map((it) => element("td", {}, it)));

export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Give a <select> its [value, text, disabled] choices. */
export function fill(select, choices, chosen) {
  select.replaceChildren(...choices.map(([value, text, disabled]) => element("option", { value, disabled }, text)));
  select.value = chosen;
  return select;
}

export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export const counted = (number, thing) => `${number} ${thing}${number === 1 ? "" : "s"}`;

const digits = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
export const figure = (number) => digits.format(number + 0).replace("-", "−");
export const signed = (number) => (number > 0 ? "+" : "") + figure(number);

/** Unlike `disabled`, `ariaDisabled` lets a button keep the keyboard's focus. */
export function onPress(button, press) {
  button.onclick = (event) => button.ariaDisabled !== "true" && press(event);
  return button;
}

/** Some text after a disc of a side's colour. */
export function swatch(offer, side, text) {
  const made = element("span", { className: "side" }, text);
  made.style.setProperty("--colour", offer.colours[side]);
  return made;
}
