"""The word lists that reading a sheet's structure uses, in the main European and East Asian languages."""

from __future__ import annotations

from ...text.words import Words

TOTAL = Words(
    """(?:grand~|sub[~-]?|sous-)?totals? (?:sub)?total[ei]s? totaal totaux totalt sum summe[n]? summa suma
    soma somme? gesamt\\w* insgesamt zwischensumme razem ogółem celkem yhteensä i~alt toplam összesen
    итого всего 合计 总计 小计 共计 总额 汇总 合計 總計 小計 総計 합계 총계 소계"""
)
STATISTIC = Words(
    """average avg mean median max(?:imum)? min(?:imum)? highest lowest count durchschnitt mittelwert
    moyenne promedio média media gemiddelde średnia среднее 平均 最高 最低 最大 最小 평균"""
)
# The results of a statement, which net the rows above them.
RESULT = Words(
    """net gross~(?:profit|margin|income) operating~(?:profit|income|loss|result|expenses|cash) ebitda
    ebit ebt (?:profit|income|earnings|loss)~(?:before|after) pre-?tax free~cash surplus deficit
    (?:ending|closing)~\\w+ (?:enterprise|equity)~value cash~(?:flows?~)?(?:from|provided|used) profit
    nopat \\w*ergebnis \\w*gewinn \\w*überschuss résultat bénéfice resultado beneficio utilidad lucro
    risultato utile winst zysk прибыль 利润 净额 毛利 利益 이익"""
)
CHECK = Words("checks? balanced reconciliation prüfung kontrolle contrôle 校验 检查 検算")
COUNT = Words("count n no number anzahl 计数 件数")
COUNTED = Words(
    """years? yrs months? weeks? days hours hrs life units? qty quantity count numbers? headcount employees
    [km]wh? jahre tage stunden stück menge années jours heures años días horas
    年限 天数 人数 人员数 单位数 个数 次数 数量"""
)
TITLE = Words(
    """report plan review summary dashboard budget overview forecast statement analysis tracker schedule
    read~?me instructions contents bericht übersicht rapport bilan informe resumen relatório rapporto
    отч[её]т 报告 报表 计划 報告 보고서"""
)
NOTE = Words(
    """notes? sources? n\\.?b\\.? remarks? prepared~(?:by|on|for) (?:last~)?updated author quelle hinweis
    anmerkung remarque fuente notas? fonte bron uwaga źródło примечание источник 备注 说明 注 来源 制表
    備考 出典 비고 출처"""
)
# A line that only says what the figures are counted in.
UNITS = Words(
    """in all figures amounts values units? [$€£¥] usd eur gbp (?:thousands?|millions?|billions?) 000'?s?
    单位 単位 万元 千元 元 円 千円 百万円"""
)
# Labels that come with one value each, as at the head of a report.
FACT = Words(
    """\\w+~by author owner version currency source (?:last~)?updated as~of report~date fiscal~year
    company(?:~name)? ticker client project(?:~name)? period autor stand währung auteur devise moneda
    编制单位 公司名称 作成者 작성자"""
)
# What columns are commonly called. A first row of these heads a table even if the table is all text.
HEADING = Words(
    """names? dates? descriptions? desc types? categor(?:y|ies) references? sites? status id no code
    items? values? amount total results? count number qty quantity price cost comments? notes? remarks?
    title department depts? regions? countr(?:y|ies) cit(?:y|ies) states? address e-?mail phone products?
    customers? accounts? tasks? owners? group list data input output day month year time field column key
    label meaning definition columns? columna colonne spalte instructions? phrases? occurrences? entry
    parameter metric details? text question answer location unit datum
    beschreibung betrag menge preis kunde artikel wert bezeichnung nom montant quantité prix libellé
    nombre fecha descripción cantidad precio importe nome descrição valor descrizione naam nazwa дата
    наименование название сумма 名称 姓名 日期 序号 编号 项目 类别
    类型 数量 金额 部门 备注 内容 名前 氏名 日付 項目 金額 이름 날짜 항목 수량 금액"""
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
DATE = Words("date dated dob day datum fecha дата 日期 日付 날짜")
CODE = Words(
    """id ids no nr nb num mrn user~?name n° nº code codes zip zipcode postcode postal pin sku upc ean
    isbn gtin barcode phone tel telephone mobile fax ref reference serial ssn iban cusip cik key acct a/c
    number nummer \\w+nummer plz telefon numéro código codigo número codice téléphone teléfono код номер
    телефон 编号 代码 编码 电话 手机 账号 帐号 卡号 工号 学号 单号 证号 序号 票号 邮编 番号 コード 電話
    번호 코드"""
)
# Things that are known by a number. Alone, such a heading names a code: "Invoice", but not "Invoice total".
NUMBERED_THING = Words(
    """invoice order po account customer employee vendor supplier item part product ticket job batch
    run lot session truck vehicle route room district precinct user check cheque voucher store site
    deal contract policy meter material document doc gl cost~cent(?:er|re) konto 科目"""
)
COUNT_OF = Words("(?:number|no\\.?|num|#)~of anzahl nombre~de número~de")
AMOUNT = Words(
    """amounts? amt totals? sum sales revenues? income costs? expenses? price value balance profit salary
    salaries pay wages? budget actual forecast debit credit qty quantity units volume population count
    cash tax fees? payments? spend usd eur gbp umsatz betrag kosten preis menge montant prix coût
    ventes importe ventas precio valor importo bedrag kwota сумма выручка цена 金额 收入 成本 费用 数量
    工资 价 余额 销售 额 売上 金額 매출 금액"""
)
MONEY = Words(
    """price cost amount amt total revenue sales actual budget balance fee pay salary usd eur gbp preis
    betrag prix montant precio importe prezzo цена сумма 单价 金额 价格"""
)
SALES = Words(
    """revenues? (?<!unit~)sales umsatz(?:erlöse)? chiffre~d'affaires ingresos ventas receita ricavi omzet
    выручка 收入 销售额 売上高? 매출액?"""
)
COORDINATE = Words("lat latitude lon lng long longitude breitengrad längengrad 纬度 经度 緯度 経度")
PERCENT = Words(
    """percent(?:age|ile)?s? per~cent pct perc prozent pourcentage porcentaje porcentagem percentuale
    procent процент 百分 パーセント 퍼센트"""
)
# Measures that are usually given as percentages.
RATE = Words(
    """rates? margins? growth share yield cagr wacc irr ro[aei] roic roce yoy y/y y-o-y qoq q/q mom m/m
    returns? discount inflation interest tax vat commission utili[sz]ation occupancy conversion churn
    retention probability weights? weighting premium cost~of~(?:equity|debt|capital) coupon markup payout
    increase decrease uplift attainment progress completion complete ctr apr apy mix proportion allocation
    ownership stake moisture humidity lgd efficiency accuracy attendance volatility escalation \\w*quote
    marge \\w*anteil wachstum \\w*satz rendite rabatt taux croissance remise tasa margen crecimiento
    descuento taxa margem tasso crescita доля ставка рост 率 占比 比例 比重 同比 环比 增幅 构成 結構 结构
    折扣 割合 構成比 前年比 資本コスト 负债成本 资本成本 율 률 비중"""
)
# Quotients that are read as plain numbers, even with one of the words above.
PLAIN_RATIO = Words(
    """exchange fx forex (?:usd|eur|gbp|jpy|chf|cad|aud|cny|inr)~?/~?[a-z]{3} hourly daily~rate pay~rate
    per(?!~cent|~annum|~year) eps dps price(?!~(?:increase|growth|change|inflation|index)) beta factor
    multiple multiplier turnover turns coverage sharpe sortino (?:current|quick|cash|acid~test)~ratio
    times index correlation coefficient days hours \\w*kurs taux~de~change tipo~de~cambio курс 汇率
    周转 流动比率 速动比率 系数 倍 每股 单价 為替 환율"""
)
# In brackets after a label, these say that its figures are measurements.
MEASURE = Words("[kcm]?m [km]?g t [kmg]?wh? k?pa psi l ml s sec ms min h hrs? ft mph lbs? 2 3 ² ³")
RATES = Words("rates shares weights percentages")
PROPORTION = Words("growth margins? yield inflation increase wachstum marge croissance crecimiento 增长 成長")
RATIO = Words("ratios? verhältnis 比")
CHANGE = Words("change chg variance var diff(?:erence)? delta vs abweichung écart variación 增减 变动 増減")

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
