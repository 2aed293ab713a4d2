// `bot add` prints a URL with a password in it, which its author may well open.

// A page that was opened so may fetch no relative URL, so it is opened again without the password.
export function dropPasswordFromAddress() {
  const address = new URL(document.baseURI);
  if (!address.username && !address.password) return;
  location.replace(Object.assign(address, { username: "", password: "" }));
}
