//! The words of controls' names whose meaning is known. They are written as `words` leaves them.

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
pub const MEANINGS: &[(Weight, &str)] = &[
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
pub const FILLERS: &str = "a an the as to of for and or my your our this now here please me us it in with go view see show \
    open changes required optional file data";

pub const DATE_WORDS: &str = "january february march april may june july august september october november december jan feb \
    apr jun jul aug sep sept oct nov dec monday tuesday wednesday thursday friday saturday sunday";

pub const COMMON_ENGLISH: &str = "the and your you with for this that are was has have our from will more about new home \
    help account report reports page overview welcome details history people team user users customer customers item \
    items list total view show settings status get how what stay latest news free tools";

/// Risky verbs that are also the names of things, as in "Order history".
pub const ALSO_NOUNS: &[&str] = &[
    "order", "book", "publish", "transfer", "refund", "charge", "buy",
];

/// Verbs that make a deed of such a thing, as in "Place order".
pub const COMMITTING_VERBS: &[&str] = &[
    "place", "confirm", "submit", "complete", "finish", "make", "issue", "cancel",
];

/// Names that fit the control of any row.
pub const GENERIC_NAMES: &[&str] = &["detail", "more", "pdf", "select", "manage", "info"];
