// Changes of the address that are not the viewer's own.

let shown = location.hash;

// `bot add` prints a URL with a password in it, which its author may well open.
// A page that was opened so may fetch no relative URL, so it is opened again without the password.
export function dropPasswordFromAddress() {
  const address = new URL(document.baseURI);
  if (!address.username && !address.password) return;
  location.replace(Object.assign(address, { username: "", password: "" }));
}

/** For when a screen is drawn for the present address. */
export function noteAddress() {
  shown = location.hash;
}

/**
 * Writes the screen's state into its address. A link changes the address at once and the screen a moment later, and
 * in between this does nothing, or it would undo that link.
 * @type {(address: string) => void}
 */
export function rewriteAddress(address) {
  if (location.hash !== shown) return;
  history.replaceState(history.state, "", address);
  noteAddress();
}
