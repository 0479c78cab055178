//! The words of messages.

use crate::words::phrases::Phrases;

pub static FAILURE: Phrases = Phrases::new(
    "error errors failed failure fail fails invalid incorrect wrong unable cannot cant couldnt didnt \
    wasnt isnt wont not denied declined refused rejected forbidden unauthorized unauthorised expired unavailable sorry \
    oops problem must missing insufficient exceeded conflict already out_of_stock sold_out try_again is_required \
    too_many too_long too_short timed_out unsuccessful nothing_was erreur echec echoue impossible invalide pas fehler \
    fehlgeschlagen ungultig nicht fallo invalido no_se errore erro fout mislukt ошибка 错误 失败 エラー",
);

/// They hold a word of failure, and tell of none.
pub static NO_FAILURE: Phrases =
    Phrases::new("no_errors 0_errors 0_failed without_errors no_problem do_not_reply");

pub static SUCCESS: Phrases = Phrases::new(
    "success successful successfully saved done thanks thank complete completed sent created added \
    updated changed deleted removed placed confirmed submitted received applied posted published started uploaded \
    approved paid booked subscribed registered scheduled queued archived copied stored recorded exported imported renamed up_to_date \
    all_set merci succes enregistre \
    enregistree envoye envoyee danke erfolgreich gespeichert gesendet gracias exito guardado enviado grazie salvato \
    obrigado sucesso bedankt opgeslagen tack спасибо 成功",
);

pub static NOTHING: Phrases = Phrases::new("no 0 nothing none");

/// What a message of success can say was done, one deed each.
pub static DEEDS: [Phrases; 8] = [
    Phrases::new("deleted removed"),
    Phrases::new("created added"),
    Phrases::new("sent"),
    Phrases::new("published posted"),
    Phrases::new("archived"),
    Phrases::new("cancelled canceled"),
    Phrases::new("paid"),
    Phrases::new("approved"),
];

pub static DESTRUCTIVE: Phrases = Phrases::new("deleted removed cancelled canceled");

pub static HALF_DONE: Phrases =
    Phrases::new("draft pending awaiting but however partially review verify");

pub static WORKING: Phrases = Phrases::new(
    "loading fetching calculating processing saving sending updating working \
    submitting searching one_moment chargement laden wird_geladen cargando caricamento carregando загрузка 加载中",
);

/// They say that work is going on, whatever stands around them.
pub static WAIT: Phrases = Phrases::new("please_wait working_on_it");

pub static NOT_LOADED: Phrases = Phrases::new(
    "failed_to_load failed_to_fetch not_load not_be_loaded couldnt_load unable_to_load error_loading \
    something_went_wrong",
);

pub static NEGATIONS: Phrases = Phrases::new("not never longer dont isnt wasnt couldnt cannot");
