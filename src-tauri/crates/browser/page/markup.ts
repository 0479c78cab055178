// The class names, ids and attributes of particular frameworks and vendors. No standard stands behind any of them.

/** Toasts and flashes of Bootstrap, Material, Rails and their like, and Django's `.messagelist`. */
export const MESSAGE_MARKUP = [
  ".message,.msg,#message,#msg,#status,#error,.messagelist>*",
  ...[
    "toast",
    "alert",
    "flash",
    "notice",
    "notification",
    "snackbar",
    "success",
    "error",
    "danger",
    "invalid-feedback",
  ].map((word) => `[class*=${word} i]`),
].join();
export const ERROR_CLASS = /error|danger|invalid|fail/i;
export const SUCCESS_CLASS = /success/i;
export const SPINNER_MARKUP = "[class*=spinner i],[class*=skeleton i],[class*=shimmer i],.loading,.loader,.is-loading";
/** reCAPTCHA, hCaptcha, Turnstile and the home-made kind. */
export const CAPTCHA_MARKUP =
  "iframe[src*=captcha i]:not([src*='size=invisible']),iframe[src*='challenges.cloudflare'],.g-recaptcha:not([data-size=invisible]),.h-captcha,.cf-turnstile,input[name*=captcha i],img[src*=captcha i]";

export const DIALOG_CLASS = /modal|dialog/i;
export const CLOSER_CLASS = /close|dismiss/i;
export const OPENER_CLASS = /toggle|dropdown|menu/i;
/** How Bootstrap's controls name the box that they open. */
export const targeting = (id: string): string => `[data-target="#${id}"],[data-bs-target="#${id}"]`;
/** Font Awesome and other icon fonts. */
export const ICON_MARKUP = "[class*=icon],[class*=fa-]";
/** The icon's name in a class or a test id. */
export const ICON_NAME =
  /^(?:fa|bi|mdi|pi|ti|ri|la|bx|ph|lucide|feather|[a-z-]*icon)[-_]([a-z][a-z0-9-]+)$|^([A-Z][A-Za-z]+)Icon$/;
/** What stands in the same place and only sets its size or weight. */
export const ICON_STYLE =
  /^(solid|regular|light|thin|brands|duotone|fw|xs|sm|md|lg|xl|small|large|only|left|right|button|btn|root|wrapper)$/;
/** Where the browser, Bootstrap, Tippy and their like keep a tooltip's text. */
export const TOOLTIP_ATTRIBUTES = [
  "title",
  "data-tooltip",
  "data-tooltip-content",
  "data-tip",
  "data-tippy-content",
  "data-bs-title",
  "data-bs-original-title",
  "data-original-title",
];
/** Classes that tell of a passing state, and so make poor locators. */
export const STATE_CLASS = /active|selected|focus|hover|open|disabled|loading|current/;
/** Classes that set one row off from its like. */
export const ROW_VARIANT_CLASS = /^(odd|even|first|last|active|selected|is-|has-)/;

/** Utilities of Tailwind and Bootstrap whose names are no words of CSS. */
export const UTILITY_CLASS =
  /^(truncate|grow|shrink|muted|lead|rounded|shadow|col|(leading|tracking|items|justify|self|whitespace|tabular|rounded|shadow|col|gap|sr|css|sc)-.*)$/;
export const HEADER_ROW_CLASS = /(^|[^a-z])(t?head(er|ing)?s?|hdr|th)([^a-z]|$)/i;
export const TOTAL_ROW_CLASS = /(^|[\s_-])(sub|grand)?totals?($|[\s_-])/i;
/** The sort marks of Django's admin and of data grids. */
export const SORT_MARK_CLASS = /sort(options|priority|-?icon|-?indicator)/i;

/** Pagers of Bootstrap and DataTables, and Django's `.this-page`. */
export const CURRENT_PAGE_CLASS = /(^|[\s_-])(active|current|selected|this-page)($|[\s_-])/i;
export const DISABLED_CLASS = /(^|[\s_-])disabled($|\s)/i;
export const NEXT_CLASS = /(^|[\s_-])next($|[\s_-])/i;
export const NEXT_ICON = /(chevron|angle|arrow)-?right(?![\w-]*double)/i;
