//! The words by which a page or an address says what it is.

use crate::words::phrases::Phrases;

pub static SIGN_IN: Phrases = Phrases::new(
    "sign_in signin sign_on log_in login log_on logon anmelden anmeldung einloggen connexion se_connecter \
    iniciar_sesion accedi entrar inloggen войти 登录 ログイン",
);

/// "Login history" is no sign-in.
pub static ABOUT_SIGN_INS: Phrases = Phrases::new("history activity attempts settings change");

/// What may follow "Sign in" in the heading of a page that demands it.
pub static DEMANDS: Phrases = Phrases::new("to required");

pub static CODE: Phrases =
    Phrases::new("verification_code security_code authentication_code one_time_code sms_code");

pub static CAPTCHA: Phrases = Phrases::new(
    "captcha recaptcha hcaptcha you_are_human you_are_a_human youre_human youre_a_human are_you_human \
    are_you_a_human not_a_robot are_you_a_robot just_a_moment",
);

pub static LOADING: Phrases = Phrases::new("loading please_wait");

pub static OUTAGE: Phrases = Phrases::new(
    "something_went_wrong service_unavailable internal_server_error bad_gateway maintenance \
    temporarily_unavailable too_many_requests be_right_back be_back_soon application_error page_not_found \
    404_not_found access_denied",
);

/// In the names of other sites' hosts.
pub static TRACKERS: Phrases = Phrases::new(
    "analytics telemetry metrics pixel sentry doubleclick googletagmanager hotjar segment mixpanel amplitude clarity \
    datadoghq",
);

/// What joins a second deed to "Sign in", and the deeds that are none.
pub static AND: Phrases = Phrases::new("and und et y e en");

pub static GOING_ON: Phrases = Phrases::new("continue proceed weiter continuer continuar");
