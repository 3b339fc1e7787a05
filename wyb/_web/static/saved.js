// What outlasts a reload. Games belong to their tab, and preferences to the browser.

function store(storage) {
  return {
    get: (key) => JSON.parse(storage.getItem(`wyb ${key}`)),
    set: (key, value) => storage.setItem(`wyb ${key}`, JSON.stringify(value)),
  };
}

export const tab = store(sessionStorage);
export const preferences = store(localStorage);

export function rememberFolds() {
  for (const panel of document.querySelectorAll("details")) {
    panel.open = preferences.get(`${panel.id} open`) ?? panel.open;
    // A click, since `toggle` comes later, and a reload can outrun it.
    panel.firstElementChild.onclick = () => preferences.set(`${panel.id} open`, !panel.open);
  }
}
