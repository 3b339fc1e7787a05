// What outlasts the tab. Values are JSON, under keys that begin with "wyb ".

function store(name) {
  // A browser may deny storage, or have none left.
  const attempt = (work) => {
    try {
      return work(window[name]) ?? null;
    } catch {
      return null;
    }
  };
  return {
    keys: () => attempt((it) => Object.keys(it).map((key) => key.replace(/^wyb /, ""))) ?? [],
    get: (key) => attempt((it) => JSON.parse(it.getItem(`wyb ${key}`))),
    /** Returns whether it was stored. */
    set: (key, value) => attempt((it) => !it.setItem(`wyb ${key}`, JSON.stringify(value))),
    remove: (key) => attempt((it) => it.removeItem(`wyb ${key}`)),
  };
}

export const tab = store("sessionStorage");
export const browser = store("localStorage");

export function rememberFolds() {
  for (const panel of document.querySelectorAll("details")) {
    panel.open = browser.get(`${panel.id} open`) ?? panel.open;
    // A click, since `toggle` comes later, and a reload can outrun it.
    panel.firstElementChild.onclick = () => browser.set(`${panel.id} open`, !panel.open);
  }
}
