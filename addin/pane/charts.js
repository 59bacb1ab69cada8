// Gives a chart its new look. In every part of the operation, what is null stays as it is.

const SIDES = /** @type {const} */ ({ left: "Left", right: "Right", top: "Top", bottom: "Bottom" });

/** @param {Excel.Worksheet} sheet @param {StyleChart} style */
export async function styleChart(sheet, style) {
  const chart = sheet.charts.getItem(style.name);
  const series = chart.series.load("items/name");
  await sheet.context.sync();
  if (series.items.length !== style.series.length) throw new Error("Its series are not those of the file.");
  // Excel may list the series of a combination chart in another order than the file does.
  const unclaimed = [...series.items];
  for (const each of style.series) {
    const named = unclaimed.findIndex(({ name }) => name === each.name);
    styleSeries(unclaimed.splice(Math.max(named, 0), 1)[0], each);
  }
  for (const { role, secondary, edit } of style.axes)
    styleAxis(
      chart.axes.getItem(role === "value" ? "Value" : "Category", secondary ? "Secondary" : "Primary"),
      edit,
    );
  if (style.drop_title) chart.title.visible = false;
  else if (style.title) styleTitle(chart.title, style.title);
  if (style.drop_legend) chart.legend.visible = false;
  else if (style.legend) styleLegend(chart.legend, style.legend);
  if (style.background) chart.format.fill.setSolidColor(`#${style.background}`);
  if (style.plot_fill) chart.plotArea.format.fill.setSolidColor(`#${style.plot_fill}`);
  if (style.border) chart.format.border.color = `#${style.border}`;
  if (style.rounded !== null) chart.format.roundedCorners = style.rounded;
  await sheet.context.sync();
}

/** @param {Excel.ChartSeries} series @param {SeriesStyle} style */
function styleSeries(series, { fill, line, marker, points, varies, smooth, gap, labels }) {
  if (varies !== null) series.varyByCategories = varies;
  if (smooth !== null) series.smooth = smooth;
  if (gap !== null) series.gapWidth = gap;
  if (fill) series.format.fill.setSolidColor(`#${fill}`);
  if (line) series.format.line.color = `#${line}`;
  if (marker) series.markerBackgroundColor = series.markerForegroundColor = `#${marker}`;
  for (const [place, colour] of points)
    series.points.getItemAt(place).format.fill.setSolidColor(`#${colour}`);
  if (labels?.shows) series.hasDataLabels = true;
  if (labels) styleLabels(series.dataLabels, labels);
}

/** @param {Excel.ChartDataLabels} labels @param {LabelsStyle} style */
function styleLabels(labels, { shows, outside, fill, look }) {
  if (shows) {
    labels.showValue = shows.includes("value");
    labels.showPercentage = shows.includes("percent");
    labels.showCategoryName = shows.includes("category");
    labels.showSeriesName = shows.includes("series");
    labels.showLegendKey = shows.includes("key");
  }
  if (outside) labels.position = "OutsideEnd";
  if (fill) labels.format.fill.setSolidColor(`#${fill}`);
  styleText(labels.format.font, look);
}

/** @param {Excel.ChartAxis} axis @param {AxisEdit} edit */
function styleAxis(axis, edit) {
  const { shown, number_format, labels, gridlines, line, look, title } = edit;
  if (edit.detects_dates === false) axis.categoryType = "TextAxis";
  if (edit.reversed) {
    axis.reversePlotOrder = true;
    axis.position = "Maximum"; // The scale crosses at the last bar, and so stays at the foot.
  }
  if (shown !== null) axis.visible = shown;
  if (number_format) axis.numberFormat = number_format;
  if (labels) axis.tickLabelPosition = "Low";
  if (gridlines) axis.majorGridlines.format.line.color = `#${gridlines}`;
  if (line) axis.format.line.color = `#${line}`;
  styleText(axis.format.font, look);
  if (title) styleText(axis.title.format.font, title.look);
}

/** @param {Excel.ChartTitle} title @param {TitleEdit} edit */
function styleTitle(title, { link, overlay, look }) {
  title.visible = true;
  if (link) title.setFormula(`=${link.reference}`);
  if (overlay !== null) title.overlay = overlay;
  styleText(title.format.font, look);
}

/** @param {Excel.ChartLegend} legend @param {LegendEdit} edit */
function styleLegend(legend, { side, overlay, look }) {
  if (side) legend.position = SIDES[side];
  if (overlay !== null) legend.overlay = overlay;
  styleText(legend.format.font, look);
}

/** @param {Excel.ChartFont} font @param {TextEdit | null} look */
function styleText(font, look) {
  if (!look) return;
  if (look.font) font.name = look.font;
  if (look.size) font.size = look.size;
  if (look.bold !== null) font.bold = look.bold;
  if (look.colour) font.color = `#${look.colour}`;
}
