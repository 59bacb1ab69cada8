"""Counts, for each word, the authors who used it in each role."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable

import numpy as np
from examples import Example

from sheetdesigner.sheet.understand.facts import DATA, FORM, HEADER, TEXT, TITLE
from sheetdesigner.sheet.understand.features.lexicon import Lexicon, words_of
from sheetdesigner.sheet.understand.features.texts import normalised

# Words that the labelled sheets have too few languages to teach. Each counts as used by a few authors.
_SEEDS = {
    HEADER: """name date description type category status item value amount quantity price comment remark
    department region country city address email phone product customer account task owner
    datum beschreibung betrag menge preis kunde artikel wert bezeichnung anzahl abteilung nummer
    nom montant quantité prix libellé désignation prénom adresse catégorie
    nombre fecha descripción cantidad precio importe concepto cliente producto código
    nome descrição valor quantidade preço descrizione importo prezzo quantità
    naam omschrijving bedrag aantal prijs namn belopp antal nazwa kwota ilość cena název částka
    nama tanggal harga keterangan tarih tutar miktar açıklama tên ngày
    дата наименование название сумма количество цена фамилия الاسم التاريخ الكمية السعر
    名称 姓名 日期 序号 编号 项目 类别 类型 数量 金额 部门 单价 内容 名前 氏名 日付 項目 金額 単価
    이름 날짜 항목 수량 금액 구분""",
    TITLE: """report plan review summary dashboard budget overview forecast statement analysis tracker
    schedule invoice quotation checklist calculator bericht übersicht rechnung angebot rapport bilan facture
    informe resumen factura relatório rapporto overzicht отчет отчёт 报告 报表 计划 報告 一覧 보고서""",
    TEXT: """note notes source sources please quelle hinweis anmerkung remarque fuente nota notas fonte bron
    uwaga źródło примечание источник 注 来源 出典 출처""",
    FORM: """author version currency prepared approved updated autor stand währung auteur devise moneda
    编制 制表 作成者 작성자""",
}
_SEED_AUTHORS = 3
_FEWEST_AUTHORS = 3  # A rarer word says little, and might be someone's own.
_DOUBT = 4  # The authors' worth of ordinary use that is added to each word's counts.


def voter(example: Example) -> str:
    """Each author has one vote on a word. The statistics share their wording, as the cases do."""
    return "statistics" if example.is_statistics else "cases" if example.is_a_case else example.author


def learn_lexicon(examples: Iterable[Example]) -> Lexicon:
    uses: dict[str, dict[str, set[int]]] = defaultdict(lambda: defaultdict(set))
    for example in examples:
        if example.variant == "as it is":
            roles = defaultdict(set)
            for text, role in zip(example.sample.text.tolist(), example.truth.tolist(), strict=True):
                roles[text].add(role)
            words, lines = words_of(normalised(example.sample.texts))
            for word, line in zip(words, lines.tolist(), strict=True):
                if known := roles[line] - {-1}:
                    uses[word][voter(example)] |= known
    for role, seeds in _SEEDS.items():
        for word in words_of(" ".join(seeds.split()))[0]:
            for number in range(_SEED_AUTHORS):
                uses[word][f"seed {number}"].add(role)
    words = sorted(word for word, authors in uses.items() if len(authors) >= _FEWEST_AUTHORS)
    votes = np.zeros((len(words), DATA + 1))
    for own, word in zip(votes, words, strict=True):
        for roles_used in uses[word].values():
            own[list(roles_used)] += 1 / len(roles_used)
    usual = votes.sum(axis=0) / votes.sum()
    shares = (votes + _DOUBT * usual) / (votes.sum(axis=1, keepdims=True) + _DOUBT)
    return Lexicon(words, np.log(shares / usual)[:, :DATA].astype(np.float16))
