//! What kind of thing a short text is: a failure, a success, a placeholder, a way out of a banner.

use super::words;

const FAILURE: &str = "error errors failed failure fail fails invalid incorrect wrong unable cannot cant couldnt didnt \
    wasnt isnt wont not denied declined refused rejected forbidden unauthorized unauthorised expired unavailable sorry \
    oops problem must missing insufficient exceeded conflict already out_of_stock sold_out try_again is_required \
    too_many too_long too_short timed_out unsuccessful nothing_was erreur echec echoue impossible invalide pas fehler \
    fehlgeschlagen ungultig nicht fallo invalido no_se errore erro fout mislukt ошибка 错误 失败 エラー";

const SUCCESS: &str = "success successful successfully saved done thanks thank complete completed sent created added \
    updated changed deleted removed placed confirmed submitted received applied posted published started uploaded \
    approved paid booked subscribed registered scheduled queued archived copied stored recorded exported imported renamed up_to_date \
    all_set merci succes enregistre \
    enregistree envoye envoyee danke erfolgreich gespeichert gesendet gracias exito guardado enviado grazie salvato \
    obrigado sucesso bedankt opgeslagen tack спасибо 成功";

const WORKING: &str = "loading please_wait fetching calculating processing saving sending updating working \
    submitting searching one_moment chargement laden wird_geladen cargando caricamento carregando загрузка 加载中";

const NOTICE: &str = "cookie cookies consent privacy tracking gdpr newsletter subscribe offer offers discount off promo \
    promotion sale deal coupon survey feedback tour whats_new new_feature try_our our_app upgrade premium trial \
    notifications sign_up advertisement sponsored datenschutz einwilligung confidentialite consentement privacidad";

const REFUSALS: &str = "reject decline refuse deny only_necessary necessary_only only_essential essential_only \
    necessary_cookies essential_cookies only_required strictly_necessary without_accepting do_not_accept do_not_agree \
    do_not_consent dont_accept dont_allow disagree no_thanks no_thank_you ablehnen nur_notwendige refuser sans_accepter \
    rechazar rifiuta rejeitar weigeren";

const CLOSINGS: &str = "close dismiss not_now maybe_later later skip x × ✕ ✖ ╳ ⨯ fermer schließen schliessen cerrar chiudi \
    fechar sluiten spater plus_tard";

const COMMITMENTS: &str = "accept agree allow subscribe buy pay save confirm enable account delete akzeptieren abonnieren \
    accepter sabonner aceptar";

const BRUSH_OFFS: &str = "no_thanks remind_me_later skip_tour skip_for_now";

const ABOUT_THE_WORK: &str = "unsaved are_you_sure be_undone be_lost session password delete";

const NEGATIONS: &str = "not never longer dont isnt wasnt couldnt cannot";

fn says(text: &str, phrases: &str) -> bool {
    let text = format!("_{}_", words(text).join("_"));
    phrases.split_whitespace().any(|phrase| {
        // Scripts that are written without spaces have no word edges.
        let unspaced = phrase.starts_with(|c| c > '\u{2e80}');
        text.match_indices(phrase).any(|(at, _)| {
            unspaced || text[..at].ends_with('_') && text[at + phrase.len()..].starts_with('_')
        })
    })
}

pub fn says_failure(text: &str) -> bool {
    says(text, FAILURE)
        && !says(
            text,
            "no_errors 0_errors 0_failed without_errors no_problem do_not_reply",
        )
}

pub fn says_success(text: &str) -> bool {
    says(text, SUCCESS) && !says_failure(text) && !says(text, "no 0 nothing none")
}

/// Whether a new success message reports another deed than the learned one did, or only half of it.
pub fn other_outcome(learned: &str, said: &str) -> bool {
    const DEEDS: &[&str] = &[
        "deleted removed",
        "created added",
        "sent",
        "published posted",
        "archived",
        "cancelled canceled",
        "paid",
        "approved",
    ];
    const HALF_DONE: &str = "draft pending awaiting but however partially review verify";
    let deed = |text: &str| DEEDS.iter().position(|deed| says(text, deed));
    let is_destructive = |text: &str| says(text, "deleted removed cancelled canceled");
    deed(learned)
        .zip(deed(said))
        .is_some_and(|(was, is)| was != is)
        || is_destructive(said) && !is_destructive(learned)
        || says(said, HALF_DONE) && !says(learned, HALF_DONE)
}

/// It says that the real text is on its way.
pub fn says_working(text: &str) -> bool {
    let text = text.trim();
    let count = words(text).len();
    let trails_off = text.ends_with('…') || text.ends_with("...");
    let starts_so = text
        .split_whitespace()
        .next()
        .is_some_and(|first| says(first, WORKING));
    matches!(text, "…" | "...")
        || says(text, WORKING)
            && (trails_off && count <= 6 || starts_so && count == 1 || says(text, "please_wait"))
}

/// It stands where a value could not be fetched. "Failed" alone may well be the value.
pub fn says_not_loaded(text: &str) -> bool {
    says(
        text,
        "failed_to_load failed_to_fetch not_load not_be_loaded couldnt_load unable_to_load error_loading",
    ) || says(text, "something_went_wrong")
}

/// It stands where a value will be, or where there is none.
pub fn is_blank(text: &str) -> bool {
    !text.contains(char::is_alphanumeric)
        && text
            .chars()
            .all(|c| c.is_whitespace() || "-–—.…?_$€£%".contains(c))
        || ["nan", "undefined", "null"].contains(&text.trim().to_lowercase().as_str())
}

/// It asks for consent or advertises, as opposed to asking about the user's work.
pub fn is_notice(text: &str) -> bool {
    says(text, NOTICE) && !says(text, ABOUT_THE_WORK)
}

/// Whether a button only puts a box away, and so may be pressed even if the box is no known kind of notice.
pub fn only_dismisses(name: &str, around: &str) -> bool {
    let name = words(name).join("_");
    let is_a_way_out = CLOSINGS
        .split_whitespace()
        .chain(BRUSH_OFFS.split_whitespace())
        .any(|phrase| phrase == name);
    is_a_way_out && !says(around, ABOUT_THE_WORK) && !says(around, "error failed warning")
}

/// Whether `part` stands in `text` as whole words, with no "not" before it.
pub fn affirms(text: &str, part: &str) -> bool {
    let (text, part) = (words(text), words(part));
    let is_negated = |at: usize| {
        text[at.saturating_sub(2)..at]
            .iter()
            .any(|word| says(word, NEGATIONS))
    };
    !part.is_empty()
        && text
            .windows(part.len())
            .enumerate()
            .any(|(at, window)| window == part && !is_negated(at))
}

/// Whether a button of this name, among these words, only answers a banner.
pub fn answers_notice(name: &str, around: &str) -> bool {
    let consents = says(around, "cookie cookies consent gdpr")
        && says(
            name,
            "accept agree allow ok okay got_it understand akzeptieren accepter aceptar",
        );
    consents || is_notice(around) && commitment(name).is_some()
}

/// How much pressing this button in a notice commits the user to. `None` is too much.
pub fn commitment(name: &str) -> Option<u8> {
    let negated = says(name, "without_accepting sans_accepter do_not dont only nur");
    if says(name, COMMITMENTS) && !negated
        || says(name, "and_subscribe and_pay")
        || words(name).len() > 8
    {
        None
    } else if says(name, REFUSALS) {
        Some(0)
    } else {
        says(name, CLOSINGS).then_some(1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tones_are_told_apart() {
        assert!(
            [
                "That item is out of stock.",
                "Could not be saved",
                "Address already taken"
            ]
            .iter()
            .all(|t| says_failure(t) && !says_success(t))
        );
        assert!(
            ["Order placed", "Saved with no errors", "Merci !"]
                .iter()
                .all(|t| !says_failure(t))
        );
        assert!(
            ["Loading…", "loading", "Loading your orders..."]
                .iter()
                .all(|t| says_working(t))
        );
        assert!(!says_working("Loading dock 4") && !says_success("0 rows updated"));
    }

    #[test]
    fn a_notice_is_never_left_by_accepting() {
        let names = [
            "Reject all",
            "Accept only necessary cookies",
            "×",
            "Accept all",
            "Accept and close",
            "OK",
            "Got it",
            "Close account",
        ];
        assert_eq!(
            names.map(commitment),
            [Some(0), Some(0), Some(1), None, None, None, None, None]
        );
    }
}
