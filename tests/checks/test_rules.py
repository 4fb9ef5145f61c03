import pytest

CASES = {
    "fr": [
        ("The shop is open.", "", "empty"),
        ("  ", "Le magasin est ouvert.", "empty"),
        ("<p></p>", "<br/>", "markup_only"),
        ("Well done!", "👏👏", "markup_only"),
        ("It was long. " * 300, "Ce fut long. " * 300, "too_long"),
        ("See the page.", "http://example.org/a/b?c=1", "not_language"),
        ("Write to us.", "contact@example.org", "not_language"),
        ("The holiday photo", "DSC_0042.JPG 800x600 2MB", "not_language"),
        ("Open the folder.", "/usr/share/doc/readme", "not_language"),
        ("The total", "12/03/2021 14:05 | 88.10", "not_language"),
        ("The end", "* * * ======", "not_language"),
        ("Add them up.", "for (int i = 0; i < n; i++) { sum += a[i]; }", "not_language"),
        ("Hide the menu.", 'document.getElementById("menu").hide();', "not_language"),
        ("The button is red.", ".button { color: red; margin: 0; }", "not_language"),
        ("The train is late again.", "The train is late again.", "untranslated"),
        ("Come in.", "come in", "untranslated"),
        ("The night is cold.", "Ночь сегодня холодная.", "wrong_script"),
        ("We have to vote on it now.", "Nous devons le voter le voter le voter le voter.", "repetition"),
        ("No.", "Nous avons longuement discuté de cette question avec tous les habitants.", "length_mismatch"),
        ("The children are at school.", "Les enfants sont \ufffd l'école.", "lost_letters"),
        ("The pupils are here.", "Les ï¿½lèves sont là.", "lost_letters"),
        ("Good morning.", "#N/A", "placeholder"),
        ("#NAME?", "- Et toi ?", "placeholder"),
        ("Water", "#VALEUR!", "placeholder"),
        ("Bread", "NaN", "placeholder"),
        ("We are going home.", "None", "placeholder"),
        ("None", "Aucun", None),
        ("#MeToo", "#MoiAussi", None),
        ("We leave tomorrow.", "We leave tomorrow. Nous partons demain.", "both_languages"),
        ("Merci beaucoup / thank you very much", "Merci beaucoup", "both_languages"),
        ("We leave early tomorrow.", "EN: We leave early tomorrow. FR: Nous partons tôt demain.", "both_languages"),
        ("Reach me at 4155550100 later.", "Joignez-moi au 4155550100 plus tard.", "contact_details"),
        ("Write to ama@example . com today.", "Écrivez à ama@example . com ce soir.", "contact_details"),
        ("Trains leave at 06.15 07.30 08.45.", "Les trains partent à 06.15 07.30 08.45.", None),
        ("Ban Ki-moon", "Monsieur Ban Ki-moon", None),
        ("Write to kofi.b@example.com before noon.", "Écrivez à kofi.b@example.com avant midi.", "contact_details"),
        ("Write to kofi [at] example [dot] com.", "Écrivez à kofi [at] example [dot] com.", "contact_details"),
        ("Her number is +233 24 000 0000.", "Son numéro est le +233 24 000 0000.", "contact_details"),
        ("Ring the office on 0240000000 today.", "Appelez le bureau au 0240000000.", "contact_details"),
        ("Our office in town, tel. 20 00 00 00", "Notre bureau en ville, tél. 20 00 00 00", "contact_details"),
        ("It began on 01.02.2003 10 days late.", "Il a commencé le 01.02.2003 10 jours trop tard.", None),
        ("They paid 1 200 000 000 francs in 1998-2004.", "Ils ont payé 1 200 000 000 francs en 1998-2004.", None),
        ("Yes.", "Oui.", None),
        ("Taxi", "Taxi", None),
        ("Article 12", "Article 12", None),
        ("Kofi Annan", "Kofi Annan", None),
        ("Côte d'Ivoire (CIV-225)", "Côte d'Ivoire (CIV-225)", None),
        ("Sit down, Kofi.", "Sit down, Kofi.", "untranslated"),
        ("STOP THE WAR NOW", "ARRÊTEZ LA GUERRE MAINTENANT", None),
        ("Price: €1,250,000.50", "Prix : 1 250 000,50 €", None),
        ("What?!?!?!?!", "Quoi ?!?!?!?!", None),
        ("See https://example.org/reports/2020/annual.pdf", "Voir https://example.org/reports/2020/annual.pdf", None),
        ("under Article 5(2);", "selon l'article 5(2);", None),
        ("Hello {name}, you have {count} messages", "Bonjour {name}, vous avez {count} messages", None),
        ("Call save() before you leave the page.", "Appelez save() avant de quitter la page.", None),
        ("No, no, no, no, no, no!", "Non, non, non, non, non, non !", None),
        ("The word λόγος is Greek.", "Le mot λόγος est grec.", None),
    ],
    "zh": [
        ("The new bridge will open to traffic next spring.", "新桥将于明年春天通车。", None),
        ("I like the Samsung Galaxy Note.", "我喜欢Samsung Galaxy Note。", None),
        ("Please visit www.example.org for details.", "详情请访问www.example.org网站。", None),
        ("The sea is calm.", "La mer est calme.", "wrong_script"),
        ("The door is closed.", "門關著。", None),
        ("我们明天出发 We leave tomorrow.", "我们明天出发", "both_languages"),
    ],
    "zh-Hans": [
        ("The door is open.", "门开着。", None),
        ("This has nothing to do with the economy.", "這與經濟沒有關係。", "wrong_script"),
    ],
    "zh-TW": [("The door is open.", "门开着。", "wrong_script"), ("The window is open.", "窗戶開著。", None)],
    "fa": [("Ring this number today.", "امروز با شماره ۰۹۱۲۰۰۰۰۰۰۰ تماس بگیرید.", "contact_details")],
    "am": [("In 1990.", "በ፲፱፻፺።", None)],
    "sr": [("The sea is calm.", "More je mirno.", None), ("The night is long.", "Ноћ је дуга.", None)],
    "qaa": [("The sea is calm.", "ᏍᏗ ᎠᎹ ᎤᏪᏓᏍᏗ", None)],
}


@pytest.mark.parametrize("language", CASES)
def test_each_row_gets_its_reason(ledger_of, language):
    ledger = ledger_of([case[:2] for case in CASES[language]], tgt=language)
    got = zip(CASES[language], ledger["reason"], strict=True)
    assert [(source, target, reason) for (source, target, _), reason in got] == CASES[language]


def test_length_is_judged_by_the_corpus_own_ratio(ledger_of, good_pairs):
    wordy = [
        (source, f"{target} Voilà ce que l'on raconte partout depuis très longtemps dans tout le pays.")
        for source, target in good_pairs[:100]
    ]
    ledger = ledger_of([*wordy, (good_pairs[100][0], "Le fermier.")], skip="boilerplate")
    assert ledger["reason"].to_list() == [None] * 100 + ["length_mismatch"]


def test_a_check_can_be_turned_off_or_given_another_limit(ledger_of):
    pairs = [("The train is late.", "Le train est en retard.")]
    assert ledger_of(pairs, limit={"too_long": 10})["reason"].to_list() == ["too_long"]
    assert ledger_of(pairs, limit="too_long=10", skip="too-long")["reason"].to_list() == [None]
