// The arena's address, as students are to be told it.

import { htm } from "../kit/preact.js";
import { say } from "../words.js";
import "./phrases.js";

/** @type {(route: string) => string} */
export const addressOf = (route) => `${location.origin}${location.pathname}#/${route}`;

/** @type {(login: {name: string, password: string}) => string} */
export const botUrl = ({ name, password }) =>
  `${location.protocol}//${name}:${password}@${location.host}${location.pathname.replace(/\/$/, "")}`;

export const OwnMachineWarning = () =>
  /^(localhost|127\.[\d.]+|0\.0\.0\.0|\[::1?\])$/.test(location.hostname) &&
  htm`<p class="note rejected">${say("address.ownMachine", location.hostname)}</p>`;
