//! The words whose meaning Waymark knows. They are written without accents, as `words` leaves them.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Weight {
    /// Names a thing. Two names of one thing are the same word.
    Noun,
    /// Narrows or turns round what a control does, so it never comes or goes harmlessly.
    Qualifier,
    Verb,
    /// A verb for what cannot be taken back.
    Risky,
}

/// One meaning a line: English words, then after `|` those of other languages. `_` joins a phrase.
const MEANINGS: &[(Weight, &str)] = &[
    (Weight::Risky, "
        delete remove erase discard trash | supprimer effacer retirer loschen entfernen eliminar borrar elimina excluir remover apagar verwijderen radera usun удалить 删除 削除
        destroy wipe purge | detruire vernichten destruir
        empty | vider leeren vaciar svuota
        pay | payer bezahlen zahlen pagar paga betalen betala zaplac оплатить 支付
        buy purchase | acheter kaufen comprar acquista kopen kop купить 购买 購入
        order | commander bestellen pedir ordina заказать
        send | envoyer senden absenden enviar invia verzenden versturen skicka wyslij отправить 发送 送信
        transfer wire | virer transferer uberweisen transferir trasferisci overmaken
        publish post | publier veroffentlichen publicar pubblica publiceren опубликовать 发布
        unpublish | depublier
        withdraw | abheben
        refund | rembourser erstatten reembolsar
        revoke | revoquer widerrufen revocar
        terminate | resilier kundigen
        deactivate | desactiver deaktivieren desactivar
        approve | approuver genehmigen aprobar
        deploy
        merge
        donate
        charge
        book reserve | reserver buchen reservar prenota"),
    (Weight::Verb, "
        save store | enregistrer sauvegarder speichern guardar salva salvar opslaan spara zapisz сохранить 保存
        submit | soumettre einreichen
        apply | appliquer anwenden ubernehmen aplicar applica
        cancel abort | annuler abbrechen cancelar annulla annuleren avbryt отмена 取消
        close dismiss | fermer schließen schliessen cerrar chiudi fechar sluiten stang закрыть 关闭
        edit modify change | modifier bearbeiten andern editar modifica bewerken redigera изменить 编辑
        update | actualiser aktualisieren actualizar
        add create | ajouter creer hinzufugen erstellen anadir agregar crear aggiungi adicionar toevoegen добавить 添加
        export download | exporter telecharger exportieren herunterladen exportar descargar esporta scarica baixar downloaden exporteren скачать 下载 导出
        import upload | importer televerser importieren hochladen importar subir
        print | imprimer drucken imprimir stampa afdrukken
        share | partager teilen compartir condividi
        copy duplicate clone | copier dupliquer kopieren copiar
        move | deplacer verschieben mover
        rename | renommer umbenennen
        search find | rechercher chercher recherche suchen suche buscar cerca pesquisar zoeken sok поиск 搜索 検索
        sign_in log_in log_on login signin | se_connecter connexion anmelden einloggen iniciar_sesion accedi entrar inloggen войти 登录
        sign_out log_out log_off logout signout | se_deconnecter deconnexion abmelden cerrar_sesion esci sair uitloggen выйти
        sign_up signup register join subscribe create_account | sinscrire sabonner inscription registrieren abonnieren registrarse suscribirse iscriviti registrati
        unsubscribe | desabonner abbestellen
        next continue proceed | suivant continuer weiter siguiente continuar avanti volgende nasta далее 下一步
        previous back prev | precedent retour zuruck anterior atras indietro vorige назад
        accept agree allow | accepter akzeptieren zustimmen aceptar accetta aceitar accepteren
        reject decline deny refuse | refuser rejeter ablehnen rechazar rifiuta rejeitar weigeren
        confirm | confirmer bestatigen confirmar conferma
        enable activate | activer aktivieren activar
        disable
        start begin | demarrer starten iniciar
        stop | arreter stoppen detener
        pause suspend
        resume
        archive | archiver archivieren archivar
        restore | restaurer wiederherstellen restaurar
        reset clear | reinitialiser zurucksetzen restablecer
        hide collapse | masquer ausblenden ocultar
        expand
        lock
        block ban
        follow
        mute
        invite
        assign
        reply
        forward
        upgrade
        downgrade
        increase
        decrease
        install
        connect
        run execute
        undo
        redo
        reopen
        overwrite replace
        checkout check_out
        sell
        deposit
        preview"),
    (Weight::Qualifier, "
        not no dont never without non | pas nicht kein sin
        all every everything everyone | tout tous alle todo todos tutti
        selected
        permanently forever
        on
        off
        up
        down
        first given
        last
        old
        current
        repeat retype again confirmation
        min minimum
        max maximum
        from
        billing
        shipping delivery
        public
        private
        draft
        test sandbox
        live production
        net
        gross
        daily
        weekly
        monthly
        yearly annual annually
        yes | oui ja si"),
    (Weight::Noun, "
        email e_mail email_address e_mail_address | courriel correo
        phone telephone tel mobile phone_number | telefon telefono
        password passphrase | mot_de_passe passwort kennwort contrasena senha wachtwoord
        username user_name user_id | identifiant benutzername usuario
        surname family_name last_name | nachname apellido
        name full_name | nom nombre nome naam
        zip postcode postal_code zip_code
        city town | ville stadt ciudad
        company organisation organization | entreprise firma empresa
        quantity qty | quantite menge cantidad
        settings preferences | parametres einstellungen ajustes
        help support | aide hilfe ayuda
        cart basket bag | panier warenkorb carrito
        comment | commentaire kommentar comentario
        invoice | facture factures rechnung rechnungen factura facturas
        price | prix preis precio"),
];

/// Words that come and go without changing what a control does.
const FILLERS: &str = "a an the as to of for and or my your our this now here please me us it in with go view see show \
    open changes required optional file data";

const DATE_WORDS: &str = "january february march april may june july august september october november december jan feb \
    apr jun jul aug sep sept oct nov dec monday tuesday wednesday thursday friday saturday sunday";

const COMMON_ENGLISH: &str = "the and your you with for this that are was has have our from will more about new home \
    help account report reports page overview welcome details history people team user users customer customers item \
    items list total view show settings status get how what stay latest news free tools";

struct Lexicon {
    /// The first word of the meaning, and its weight.
    meanings: HashMap<&'static str, (&'static str, Weight)>,
    phrase_starts: HashSet<&'static str>,
    english: HashSet<&'static str>,
    fillers: HashSet<&'static str>,
    dates: HashSet<&'static str>,
}

static LEXICON: LazyLock<Lexicon> = LazyLock::new(|| {
    let mut meanings = HashMap::new();
    let mut english: HashSet<_> = COMMON_ENGLISH.split_whitespace().collect();
    for &(weight, lines) in MEANINGS {
        for line in lines.lines() {
            let mut words = line
                .split_whitespace()
                .filter(|word| *word != "|")
                .peekable();
            let Some(&first) = words.peek() else { continue };
            meanings.extend(words.map(|word| (word, (first, weight))));
            let is_only_english = |word: &&str| word.len() > 3 && weight != Weight::Noun;
            english.extend(
                line.split_whitespace()
                    .take_while(|word| *word != "|")
                    .filter(is_only_english),
            );
        }
    }
    let set = |words: &'static str| words.split_whitespace().collect();
    let phrase_starts = meanings
        .keys()
        .filter_map(|phrase| Some(phrase.split_once('_')?.0))
        .collect();
    Lexicon {
        meanings,
        phrase_starts,
        english,
        fillers: set(FILLERS),
        dates: set(DATE_WORDS),
    }
});

/// A word that counts, as the first of its synonyms or without its plural.
#[derive(Debug, Clone, PartialEq)]
pub struct Term {
    pub word: String,
    pub weight: Option<Weight>,
}

pub fn terms(words: &[String]) -> Vec<Term> {
    let mut terms = Vec::new();
    let mut rest = words;
    while let Some(word) = rest.first() {
        let longest = if LEXICON.phrase_starts.contains(word.as_str()) {
            rest.len().min(3)
        } else {
            1
        };
        let meaning_of = |length: usize| match length {
            1 => LEXICON.meanings.get(word.as_str()),
            _ => LEXICON.meanings.get(rest[..length].join("_").as_str()),
        };
        let known = (1..=longest)
            .rev()
            .find_map(|length| Some((length, *meaning_of(length)?)));
        if let Some((_, (meaning, weight))) = known {
            terms.push(Term {
                word: meaning.into(),
                weight: Some(weight),
            });
        } else if !LEXICON.fillers.contains(word.as_str()) {
            let single = singular(word);
            // "Orders" and "Posts" are things, not verbs.
            let noun = LEXICON
                .meanings
                .get(single.as_str())
                .filter(|(_, weight)| *weight == Weight::Noun);
            terms.push(Term {
                word: noun.map_or(single, |(meaning, _)| (*meaning).into()),
                weight: None,
            });
        }
        rest = &rest[known.map_or(1, |(length, _)| length)..];
    }
    terms
}

fn singular(word: &str) -> String {
    match (word.strip_suffix("ies"), word.strip_suffix('s')) {
        (Some(stem), _) if stem.len() > 2 => format!("{stem}y"),
        (_, Some(stem)) if stem.len() > 2 && !stem.ends_with('s') => stem.into(),
        _ => word.into(),
    }
}

pub fn is_date_word(word: &str) -> bool {
    LEXICON.dates.contains(word)
}

/// Whether a control's name says that it does something for good. A plain link counts only if it starts so.
pub fn is_risky(name: &str, is_link: bool) -> bool {
    let terms = terms(&super::words(name));
    let is_noun_too = |term: &Term| {
        [
            "order", "book", "publish", "transfer", "refund", "charge", "buy",
        ]
        .contains(&term.word.as_str())
    };
    let commits = |term: &Term| {
        [
            "place", "confirm", "submit", "complete", "finish", "make", "issue", "cancel",
        ]
        .contains(&term.word.as_str())
    };
    terms.len() <= 6
        && terms
            .iter()
            .enumerate()
            .any(|(at, term)| match (term.weight, is_noun_too(term)) {
                (Some(Weight::Risky), false) => at == 0 || !is_link,
                (Some(Weight::Risky), true) => {
                    !is_link && at == 0 || terms[..at].iter().any(commits)
                }
                _ => term.word == "payment" && terms[..at].iter().any(commits),
            })
}

/// Whether a name says what is done, and not to what: "Edit", "View details".
pub fn is_action(name: &str) -> bool {
    let terms = terms(&super::words(name));
    let is_generic = |term: &Term| {
        ["detail", "more", "pdf", "select", "manage", "info"].contains(&term.word.as_str())
    };
    terms.first().is_none_or(|term| {
        matches!(term.weight, Some(Weight::Verb | Weight::Risky)) || is_generic(term)
    })
}

/// Whether a name starts with a verb that is known.
pub fn is_deed(name: &str) -> bool {
    terms(&super::words(name))
        .first()
        .is_some_and(|term| matches!(term.weight, Some(Weight::Verb | Weight::Risky)))
}

/// Whether any word of a name has a meaning that is known.
pub fn is_understood(name: &str) -> bool {
    terms(&super::words(name))
        .iter()
        .any(|term| term.weight.is_some())
}

pub fn looks_english(text: &str) -> bool {
    let words = super::words(text);
    let known = words
        .iter()
        .filter(|word| LEXICON.english.contains(word.as_str()))
        .count();
    known > 0 && known * 8 >= words.len()
}
