// The page is light or dark as the system is, until the user chooses.

const KEY = "abilitykit.theme";
const { style } = document.documentElement;

try {
  style.colorScheme = localStorage.getItem(KEY) ?? "";
} catch {
  // Without storage, nothing was chosen.
}

export function switchTheme(): void {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  style.colorScheme = (style.colorScheme || system) === "dark" ? "light" : "dark";
  try {
    localStorage.setItem(KEY, style.colorScheme);
  } catch {
    // The choice then lasts until the page is closed.
  }
}
