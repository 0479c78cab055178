//! The words of banners and dialogs, and of their buttons.

use crate::words::phrases::Phrases;

pub static COOKIES: Phrases = Phrases::new("cookie cookies");

/// They tell a notice about cookies from an order of them.
pub static USE_OF_COOKIES: Phrases = Phrases::new(
    "use uses using used help site website browser policy settings preferences consent necessary essential \
    experience privacy accept_all reject_all accept_cookies allow_cookies",
);

/// They ask for consent to tracking without a word of cookies.
pub static TRACKING: Phrases = Phrases::new(
    "your_privacy privacy_preferences privacy_settings privacy_choices trackers tracking_technologies \
    similar_technologies personalised_ads personalized_ads legitimate_interest datenschutzeinstellungen \
    ihre_privatsphare votre_vie_privee traceurs su_privacidad tu_privacidad",
);

pub static PROMOTION: Phrases = Phrases::new(
    "newsletter subscribe offer offers discount off promo promotion sale deal coupon survey feedback tour \
    whats_new new_feature try_our our_app upgrade premium trial notifications sign_up advertisement sponsored",
);

pub static ABOUT_THE_WORK: Phrases =
    Phrases::new("unsaved are_you_sure be_undone be_lost session password delete");

pub static TROUBLE: Phrases = Phrases::new("error failed warning");

pub static REFUSALS: Phrases = Phrases::new(
    "reject decline refuse deny only_necessary necessary_only only_essential essential_only \
    necessary_cookies essential_cookies only_required strictly_necessary without_accepting do_not_accept do_not_agree \
    do_not_consent dont_accept dont_allow disagree ablehnen nur_notwendige refuser sans_accepter \
    rechazar rifiuta rejeitar weigeren",
);

pub static CLOSERS: Phrases = Phrases::new(
    "close dismiss skip later x × ✕ ✖ ╳ ⨯ fermer schließen schliessen cerrar chiudi fechar sluiten spater \
    plus_tard",
);

/// What may follow a closer: "Close dialog", but not "Close ticket".
pub static WHAT_IS_CLOSED: Phrases = Phrases::new(
    "this the for now it dialog modal popup pop up banner window notice message overlay ad button icon form \
    signup",
);

pub static BRUSH_OFFS: Phrases =
    Phrases::new("no_thanks no_thank_you not_now maybe_later remind_me_later");

pub static ACKNOWLEDGEMENTS: Phrases = Phrases::new("got_it");

pub static ACCEPTANCES: Phrases =
    Phrases::new("accept agree allow ok okay got_it understand akzeptieren accepter aceptar");

pub static COMMITMENTS: Phrases = Phrases::new(
    "accept agree allow subscribe buy pay save confirm enable account delete akzeptieren abonnieren \
    accepter sabonner aceptar",
);

/// They take a commitment back: "Accept only necessary".
pub static LIMITS: Phrases = Phrases::new("without_accepting sans_accepter do_not dont only nur");

/// No limit takes these back.
pub static PURCHASES: Phrases = Phrases::new("and_subscribe and_pay");
