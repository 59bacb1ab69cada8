"""What a heading or a row's label says about its figures. A word alone never proves a percentage."""

from __future__ import annotations

import re
from functools import cached_property, lru_cache

from ...text.words import Words, normalised
from ..understand.words import PERIOD, TOTAL

_STATED_RATE = re.compile(r"(?<![a-z\d.,])\d{1,3}(?:[.,]\d+)?\s?%")  # This is "VAT 20%", but not "2025 %".
_MEASURED_WORD = re.compile(r"\b\d+\+?[ -]?[^\W\d]+")  # In "31-60 days" or "5 kg bag", the unit is a name's.
_IN_PERCENT = re.compile(r"[(\[（] ?(?:in |en )?(?:%|per ?cent) ?[)\]）]|\b(?:in|en) (?:%|per ?cent|prozent)")
_BRACKETED = re.compile(r"[(\[（]([^)\]）]+)")
_SHORT_UNIT = re.compile(r"(?:in )?(?:[kcmµμn]?[mglswtjva]|h|x|k|°.?|[a-zµμ²³\d]{1,4}(?:/[a-z²³^\d]{1,5})+)")
_PERIOD_ON_PERIOD = ("m/m", "y/y", "q/q", "w/w", "a", "t")
_CURRENCIES = {
    "$": "usd cad aud nzd sgd hkd mxn dollars? pesos? 美元 ドル",
    "€": "eur euros? 欧元 ユーロ",
    "£": "gbp sterling",
    "¥": "jpy yen cny rmb yuan 円 元",
    "₹": "inr rupees? rs",
    "₩": "krw 원",
    "¤": "chf sek nok dkk pln czk huf brl zar rub francs? kronor руб",
}
_CURRENCY_WORDS = {sign: Words(entries) for sign, entries in _CURRENCIES.items()}
_ANY_CURRENCY = Words(" ".join(_CURRENCIES.values()))

_PERCENT = Words(
    """yüzde persen prosent procenten porcentual نسبة percent(?:age)?s? per~cent pct perc prozent pourcentage
    porcentaje porcentagem percentuale procent процент 百分 パーセント 퍼센트"""
)
# With long fractions under them, these can only mean a share.
_SHARE = Words(
    """returns?
    (?:tax|interest|discount|default|defect|error|pass|graduation|poverty|literacy|vacancy|employment|attrition|positivity|inflation|savings?|fill|open|click)~rates?
    tasa.de.(?:desempleo|empleo|actividad|paro|interés) taux.de.(?:chômage|marge) tỷ~lệ udział percentile mape
    (?<!per~)share(?!~price) market~shares proportions? prop growth cagr yoy y/y y-o-y qoq q/q ctr irr wacc
    ro[aei] roic roce (?:gross|net|profit|operating|ebitda?)~margins? utili[sz]ation occupancy
    (?:conversion|churn|retention|response|success|win|bounce|unemployment|participation|completion)~rates?
    \\w*anteil wachstum croissance crecimiento crescimento crescita proporción participación доля 占比 比例
    比重 同比 环比 增幅 率 율 률 割合 構成比 前年比 비중"""
)
# These are often percentages, and tip the balance where formulas give half a proof.
_RATE = Words(
    """raise rabat rates? margins? yields? returns? discount inflation interest tax(?:es)? vat gst commission
    conversion churn retention probabilit(?:y|ies) weights? weight(?:ing|age)s? premium
    cost~of~(?:equity|debt|capital) coupon markup mark-up payout increase decrease uplift attainment progress
    completion complete apr apy mix allocation ownership stake efficiency accuracy attendance volatility
    escalation change chg variance var diff(?:erence)? delta vs mom m/m used frequency split contribution
    achieve(?:d|ment) bonus \\w*quote marge rendite \\w*satz rabatt abweichung taux remise écart tasa margen
    descuento variación taxa margem tasso ставка рост 构成 結構 结构 折扣 增减 变动 増減 资本成本
    資本コスト"""
)
_CHANGE = Words("change chg variance var increase decrease abweichung écart variación 增减 变动 増減")
# Where it multiplies money, each of these is a fraction of that money.
_LEVY = Words(
    """raise rabat depreciation tax(?:es)? vat gst discount commission margins? mark-?up interest inflation
    bonus royalt(?:y|ies) payout yield return steuer\\w* \\w*satz mwst rabatt tva remise iva descuento 税率
    折扣
    利率 提成"""
)
# These are read as plain numbers, even where they are ratios of like quantities.
_PLAIN = Words(
    """\\w*prob likelihood posterior pdf cdf sensitivity specificity uncertainty smoothing exchange fx forex
    eps dps beta factors? multiples? multipliers? turnover turns cover(?:age)? sharpe sortino treynor
    (?:current|quick|cash|acid~test|odds|hazard|risk|aspect)~ratio index indices correlation corr
    coef(?:f|ficient)?s? fold z t-?stat\\w* p-?val\\w* scores? normali[sz]ed standardi[sz]ed scaled? r2 r²
    slope intercept elasticity alpha lambda gamma rho theta sigma leverage dscr p/[ebs] ev log ln sin cos tan
    gini poisson\\S* nu ν void radians? rad dimensionless fraction strain density gravity gpa \\w*kurs
    taux~de~change tipo~de~cambio курс 汇率 斜率 折射率 导率 频率 功率 速率 市盈率 周转 流动比率 速动比率 系数
    倍 每股 為替 환율"""
)
_MEASUREMENT = Words(
    """length width height depth thickness diameter radius distance mass dose dosage duration time speed
    velocity voltage temperature"""
)
_CONVERSION = Words("conversion umrechnung\\w* conversión")
_AVERAGE = Words("average avg mean durchschnitt moyenne promedio 平均")
_RATIO = Words("ratios? verhältnis relative 比")
_UNIT = Words(
    """[kmun]g [µμ][gml] mcg [kcmn]m [md]l [kmg]wh? kpa mpa psi ft mph kph lbs? oz mol mmol ppm ppb cents
    grams? litres? liters? (?:kilo)?met(?:re|er)s? miles tonnes? tons? hours? hrs? hourly minutes seconds days
    degrees per(?!~(?:cent|annum|year|month|period|quarter)) 单价 公斤 千克 小时"""
)
_MONEY = Words(
    """prices? costs? amounts? amt revenues? sales spen[dt]\\w* budget balance fees? pay(?:ments?|able)? paid
    due salar(?:y|ies|ios?) ingresos? (?:market~?)?cap wages? income expenses? expenditures? profits? earnings
    bills? cash debit credit principal rent charges? claim cp[cam] invoiced billed subtotal tax vat freight
    mrr arr \\w*preis \\w*betrag \\w*kosten umsatz gehalt prix montant coûts? ventes precio importe ventas
    costos? preço prezzo importo bedrag kwota cena цена сумма выручка 价 金额 收入 成本 费用 工资 余额 销售 额
    売上 金額 単価 매출 금액"""
)
_AMOUNT = Words(
    """totals? sum values? actuals? forecast target quota plan net gross volumes? population pop assets
    liabilities equity debt capital loans? deposits? funds? funding investments? capex opex ebitda? cogs gdp
    depreciation interest dividends? receivables? inventory stock shares turnover loss(?:es)? savings? bonus
    exports? imports? production output demand supply capacity consumption usage emissions? energy area acres?
    hectares? distance mileage weight mass length height depth elevation altitude size bytes thousands?
    millions? billions? 000s? average avg mean median estimates? variance change difference premiums?
    benefits? grants? aid value gesamt summe einwohner bevölkerung valeur valor población totale totaal итого
    合计 总计 面积 人口 产量 资产 负债 利润 合計 합계"""
)
_COUNT = Words(
    """counts? qty quantity quantities units headcount (?:number|no\\.?|num|#)~of frequency freq base
    employees staff people persons residents households students pupils enrol+ments? patients applications
    casos cases deaths births visits visitors users customers subscribers members passengers votes voters
    ballots clicks impressions views pageviews sessions downloads orders transactions items sold calls jobs
    workers reads followers likes attendance \\w*anzahl \\w*menge stück nombre~de quantité número~de cantidad
    quantidade количество 数量 人数 个数 次数 件数 计数 수량"""
)
_COUNT_ALONE = Words("n nr no num number obs observations df rank years? yrs months weeks days")
_SPANS = Words("years months weeks days hours elapsed")
_PRICE = Words("prices? \\w*preis prix precio preço prezzo цена 价")
_OF_A_PERIOD = Words("years? months? weeks? quarter ended ending est proj\\w* ytd ltm ist soll")
_TARGET = Words("budget bud target quota goal plan soll objectif objetivo presupuesto 预算 目标 予算 目標")
_OF_A_COUNT = Words(
    "qty quantity units pieces pcs menge anzahl stück quantité qté cantidad quantidade 数量 수량"
)
_YEAR = Words(
    "years? yr fy born died founded built vintage jahr année año ano anno jaar rok год 年份 年度 연도"
)
_DATE = Words("date dated dob day time timestamp datetime period month datum fecha дата 日期 日付 날짜")
_CODE = Words(
    """nace\\w* isic\\w* isco\\w* ids? uid guid mrn codes? zip zipcode postcode postal pin sku upc ean isbn
    issn gtin barcode fax ssn ein iban cusip cik fips naics sic icd cpt pmid geoid version release build wbs
    serial clause section (?:tele)?phone easting northing plz postleitzahl telefon código codigo codice
    téléphone teléfono код телефон 编号 代码 编码 电话 手机 账号 帐号 卡号 工号 学号 单号 证号 序号 票号 邮编
    番号 コード 電話 번호 코드"""
)
# The name of a code may end with its edition.
_EDITION = re.compile(r"[ _](?:(?:rev|ver|v)\.? ?\d{1,4}|old|new|orig|original)$", re.IGNORECASE)
# These name a code too, unless formulas calculate with the figures.
_NUMBERED = Words(
    """no nr nb num number n° nº \\w*nummer numéro número номер ref reference key acct a/c tel mobile
    line ext port flight invoice order po account customer employee vendor supplier item part product ticket
    job batch run lot session truck vehicle route room district precinct user check cheque voucher store site
    deal contract policy meter material document doc gl cc cost~cent(?:er|re) model konto 科目"""
)
# Clock times, serial numbers and years are subtracted under these, and only their difference is an amount.
_BOUND = Words("start begin from first end finish to until last in out time no von bis début fin desde hasta")
_OF_A_MEASURE = Words("per by of total average avg mean count thousands? millions? 000s?")
# A column with such a heading holds a different quantity in each row.
_GENERIC = Words(
    """values? inputs? assumptions? parameters? settings? results? outputs? figures? data numbers? answers?
    statistics? base best worst case scenario low high mid option wert valeur valor 值 値"""
)
_NAMES_UNITS = Words(
    "currenc(?:y|ies) ccy cur curr uom units?~of~measure unit währung einheit devise moneda 币种 单位"
)
_SIGNIFICANCE = Words("p p-?val\\w* prob pr sig significance fdr padj q-?val\\w*")


class Label:
    def __init__(self, text: str) -> None:
        self.text, self._words = text, normalised(text)
        self.has_words = bool(re.search(r"[^\W\d]|[%#$€£]", text))

    @cached_property
    def says_percent(self) -> bool:
        return "%" in _STATED_RATE.sub("", self._words) or _PERCENT.occur_in(self.text)

    @cached_property
    def is_in_percent(self) -> bool:
        """It gives percent as the unit, so that 0.5 under it is half of one percent."""
        return bool(_IN_PERCENT.search(self._words))

    @cached_property
    def names_a_share(self) -> bool:
        return self.says_percent or (_SHARE.occur_in(self.text) and not self.rules_out_percent)

    @cached_property
    def suggests_a_rate(self) -> bool:
        return self.names_a_share or (_RATE.occur_in(self.text) and not self.rules_out_percent)

    @cached_property
    def names_a_levy(self) -> bool:
        return self.names_a_share or (self.is_taken_of_money and not self.rules_out_percent)

    @cached_property
    def is_taken_of_money(self) -> bool:
        return _LEVY.occur_in(self.text)

    @cached_property
    def names_a_change(self) -> bool:
        return _CHANGE.occur_in(self.text) and not self.rules_out_percent

    @cached_property
    def rules_out_percent(self) -> bool:
        """It names a unit, a currency, or a figure that people read as a plain number."""
        return not self.says_percent and (self.names_a_measurement or _PLAIN.occur_in(self.text))

    @cached_property
    def names_a_conversion(self) -> bool:
        return _CONVERSION.occur_in(self.text)

    @cached_property
    def names_a_ratio(self) -> bool:
        return _RATIO.occur_in(self.text) and not self.suggests_a_rate

    @cached_property
    def names_a_measurement(self) -> bool:
        return self.names_a_unit or _MEASUREMENT.end(self.text)

    @cached_property
    def names_an_average(self) -> bool:
        return _AVERAGE.occur_in(self.text) and not self.suggests_a_rate

    @cached_property
    def names_a_unit(self) -> bool:
        bracketed = (each.strip() for each in _BRACKETED.findall(self._words))
        is_bracketed = any(_SHORT_UNIT.fullmatch(each) for each in bracketed if each not in _PERIOD_ON_PERIOD)
        return is_bracketed or bool(self.currencies) or _UNIT.occur_in(_MEASURED_WORD.sub("", self.text))

    @cached_property
    def currencies(self) -> frozenset[str]:
        """Holds the sign of each currency that it names."""
        signs = {sign for sign in _CURRENCIES if sign in self.text.replace("￥", "¥")}
        if _ANY_CURRENCY.occur_in(self.text):
            signs |= {sign for sign, words in _CURRENCY_WORDS.items() if words.occur_in(self.text)}
        return frozenset(signs)

    @cached_property
    def names_money(self) -> bool:
        return bool(self.currencies) or _MONEY.occur_in(self.text)

    @cached_property
    def names_a_price(self) -> bool:
        return _PRICE.occur_in(self.text) and not self.suggests_a_rate

    @cached_property
    def names_a_count(self) -> bool:
        return _COUNT_ALONE.make_up(self.text) or (
            (_COUNT.occur_in(self.text) or _SPANS.begin(self.text)) and not self.names_money
        )

    @cached_property
    def names_a_span(self) -> bool:
        return _SPANS.occur_in(self.text)

    @cached_property
    def names_pieces(self) -> bool:
        """It names the quantity on a line of an invoice."""
        return _OF_A_COUNT.end(self.text)

    @cached_property
    def names_an_amount(self) -> bool:
        if self.may_name_a_code:
            return False
        return (
            self.names_money
            or self.names_a_unit
            or any(each.occur_in(self.text) for each in (_AMOUNT, _COUNT))
        )

    @cached_property
    def names_a_code(self) -> bool:
        return (_CODE.end(_EDITION.sub("", self.text)) and not self._is_a_measure) or (
            _CODE.begin(self.text) and " of " in self._words
        )

    @cached_property
    def may_name_a_code(self) -> bool:
        if self.names_a_code or self.text.rstrip(" .:").endswith("#"):
            return True
        return _NUMBERED.end(self.text) and not self._is_a_measure

    @cached_property
    def names_a_bound(self) -> bool:
        return _BOUND.make_up(self.text)

    @cached_property
    def _is_a_measure(self) -> bool:
        """It is "Sales by store" or "Number (thousands)", though it ends as a code's name does."""
        return _OF_A_MEASURE.occur_in(self.text)

    @cached_property
    def mentions_a_year(self) -> bool:
        return _YEAR.occur_in(self.text)

    @cached_property
    def names_a_year(self) -> bool:
        return self.mentions_a_year and not self.names_an_amount

    @cached_property
    def names_a_date(self) -> bool:
        return _DATE.occur_in(self.text) and not self.names_an_amount and "to date" not in self._words

    @cached_property
    def names_a_period(self) -> bool:
        """It is "2025", "Q1 actual" or "Sales 2025", but not "Tract 2020", which may head codes."""
        if re.match(r"\d{1,4}[-/.]\d", self.text) or PERIOD.make_up(self.text):
            return True
        is_qualified = PERIOD.begin(self.text) or self.names_an_amount or _OF_A_PERIOD.occur_in(self.text)
        return PERIOD.occur_in(self.text) and is_qualified and not self.may_name_a_code

    @cached_property
    def names_a_target(self) -> bool:
        return _TARGET.end(self.text)

    @cached_property
    def names_a_total(self) -> bool:
        return TOTAL.occur_in(self.text)

    @cached_property
    def is_a_bare_total(self) -> bool:
        return TOTAL.make_up(self.text)

    @cached_property
    def is_generic(self) -> bool:
        return not self.has_words or _GENERIC.make_up(self.text)

    @cached_property
    def names_the_units(self) -> bool:
        """It heads a column that gives each record's currency or unit."""
        return _NAMES_UNITS.make_up(self.text)

    @cached_property
    def names_a_significance(self) -> bool:
        return _SIGNIFICANCE.begin(self.text)


@lru_cache(maxsize=8192)
def label(text: str) -> Label:
    return Label(text)
