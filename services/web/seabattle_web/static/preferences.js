// What the viewer has chosen. It is kept in the browser, where the browser allows that.

export const PACES = [1, 2, 4, 8, 20, 60];

const russian = navigator.language.toLowerCase().startsWith("ru");
const ALLOWED = {
  language: russian ? ["ru", "en"] : ["en", "ru"],
  columns: russian ? ["cyrillic", "latin"] : ["latin", "cyrillic"],
  theme: ["auto", "light", "dark"],
  pace: [4, ...PACES],
};

function stored() {
  try {
    return JSON.parse(localStorage.getItem("seabattle")) ?? {};
  } catch {
    return {};
  }
}

const saved = stored();
export const preferences = Object.fromEntries(
  Object.entries(ALLOWED).map(([name, values]) => [name, values.includes(saved[name]) ? saved[name] : values[0]]),
);

export function prefer(name, value) {
  preferences[name] = value;
  try {
    localStorage.setItem("seabattle", JSON.stringify(preferences));
  } catch {
    // The choice then lasts until the page is closed.
  }
}
