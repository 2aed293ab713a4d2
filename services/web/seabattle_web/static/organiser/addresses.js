// The arena's address, as students are to be told it.

/** @type {(route: string) => string} */
export const addressOf = (route) => `${location.origin}${location.pathname}#/${route}`;

/** @type {(login: {name: string, password: string}) => string} */
export const botUrl = ({ name, password }) =>
  `${location.protocol}//${name}:${password}@${location.host}${location.pathname.replace(/\/$/, "")}`;
