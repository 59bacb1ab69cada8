"""The word lists that reading a sheet's structure uses, in the main European and East Asian languages."""

from __future__ import annotations

from ...text.words import Words

TOTAL = Words(
    """(?:grand~|sub[~-]?|sous-)?totals? (?:sub)?total[ei]s? totaal totaux totalt sum summe[n]? summa suma
    soma somme? gesamt\\w* insgesamt zwischensumme razem ogółem
    jumlah ukupno kokku tổng σύνολο المجموع الإجمالي celkem yhteensä i~alt toplam összesen
    итого всего 合计 总计 小计 共计 总额 汇总 全国 合計 總計 小計 総計 합계 총계 소계"""
)
STATISTIC = Words(
    """average avg mean median max(?:imum)? min(?:imum)? highest lowest count durchschnitt mittelwert
    moyenne promedio média media gemiddelde średnia среднее 平均 最高 最低 最大 最小 평균"""
)
# The results of a statement, which net the rows above them.
RESULT = Words(
    """net gross~(?:profit|margin|income) operating~(?:profit|income|loss|result|expenses|cash) ebitda
    ebit ebt pbt pat (?:profit|income|earnings|loss)~(?:before|after) pre-?tax free~cash surplus deficit
    (?:ending|closing)~\\w+ (?:enterprise|equity)~value cash~(?:flows?~)?(?:from|provided|used) profit
    nopat \\w*ergebnis \\w*gewinn \\w*überschuss résultat bénéfice resultado beneficio utilidad lucro
    risultato utile winst zysk прибыль 利润 净额 毛利 利益 이익"""
)
# Labels of rows that are calculated from others, and yet total nothing.
RATIO_OR_CHECK = Words(
    """rates? ratios? margins? growth share percent(?:age)? per change variance diff(?:erence)? checks?
    yoy index quote marge anteil taux tasa taxa доля 率 占比 同比"""
)
# Headings of columns that hold words, even while they are empty.
TEXTUAL = Words(
    """names? descriptions? desc comments? notes? remarks? address status owner beschreibung bemerkung nom
    commentaires? nombre descripción nome descrição 名称 姓名 备注 说明 名前 氏名 備考 이름 비고"""
)
INPUTS = Words(
    """assumptions? inputs? parameters? drivers? settings annahmen eingaben? hypothèses supuestos
    premissas ipotesi 假设 参数 前提 가정"""
)
PERIOD = Words(
    """jan(?:uary|uar|vier)? feb(?:ruary|ruar)? mar(?:ch|s|zo)? märz apr(?:il)? ma[yi] june? july?
    ju[nl]io? aug(?:ust)? sep(?:t|tember)? o[ck]t(?:ober)? nov(?:ember)? de[cz](?:ember)? enero febrero
    abril mayo agosto février avril juin juillet août q[1-4](?:\\d\\d)? [1-4]q h[12]
    (?:fy|cy)~?\\d{2,4}[aefp]? (?:19|20)\\d\\d(?:[aefpb]|[/-]\\d\\d)?
    (?:year|yr|month|week|qtr|quarter|period)~?\\d+ [\\d一二三四五六七八九十]+[月年] 季度 四半期
    \\d+[월년] 분기"""
)
YEAR = Words("years? yr fy jahr année año ano anno jaar rok год 年份 年度 연도")
CODE = Words(
    """id ids no nr nb num mrn user~?name n° nº code codes zip zipcode postcode postal pin sku upc ean
    isbn gtin barcode phone tel telephone mobile fax ref reference serial ssn iban cusip cik key acct a/c
    number nummer \\w+nummer plz telefon numéro código codigo número codice téléphone teléfono код номер
    телефон 编号 代码 编码 电话 手机 账号 帐号 卡号 工号 学号 单号 证号 序号 票号 邮编 番号 コード 電話
    번호 코드"""
)

# The paper's 13 topics, with the beginnings of words that point to each.
TOPIC_CUES = {
    "Data and Task Logs": ("log record entry timestamp ticket status sample measure survey 记录"),
    "Financial Management and Forecasting": (
        "budget cost expense income revenue cash forecast invoice tax profit balance payment "
        "price amount account loan asset financ 金额 成本 费用 账 收入 支出 工资 売上"
    ),
    "Staff Scheduling and Shift Management": (
        "shift staff employee roster rota timesheet overtime attendance leave hours 员工 考勤 排班"
    ),
    "Performance and KPI Dashboards": (
        "kpi dashboard performance target metric sales growth actual score quota 销售"
    ),
    "Event Scheduling and Planning": (
        "event venue guest agenda speaker session wedding catering attendee rsvp"
    ),
    "Inventory and Asset Management": (
        "inventory stock sku warehouse reorder supplier quantity serial 库存 在庫"
    ),
    "Report and Publication Tracking": (
        "report publication author journal manuscript citation source edition doi"
    ),
    "Maintenance Scheduling": ("maintenance inspection repair equipment service technician downtime 维修"),
    "Marketing Campaign Tracking": ("campaign marketing click impression channel conversion lead audience"),
    "Project Scheduling": ("project milestone gantt phase deadline task sprint deliverable 项目"),
    "To-do Lists and Calendars": ("to-do todo calendar checklist done priority due reminder"),
    "Travel Itinerary and Planning": ("travel trip flight hotel itinerary departure arrival destination"),
    "Goal and Habit Tracking": ("goal habit streak workout exercise progress sleep meditation"),
}
