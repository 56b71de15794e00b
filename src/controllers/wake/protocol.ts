/** What the wake page and its server agree on. */

/** The one field of the button's form. */
export const BUTTON_FIELD = 'cronresource-wake';
export const BUTTON_BODY = `${BUTTON_FIELD}=1`;

/** On every response of the wake server, and so on none of the application. Its value changes when the page does. */
export const VERSION_HEADER = 'cronresource-wake-page';
