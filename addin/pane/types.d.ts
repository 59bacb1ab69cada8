// What the server sends (its /openapi.json is the source), and what the pane asks of the program around it.

interface Health {
  themes: string[];
  papers: string[];
  passes: string[];
  extras: string[];
  model: string | null;
  size_limit: number;
  in_place_cells: number;
}

interface Look {
  font: string | null;
  size: number | null;
  bold: boolean | null;
  italic: boolean | null;
  colour: string | null;
  fill: string | null;
  horizontal: string | null;
  vertical: string | null;
  indent: number | null;
  wrap: boolean | null;
  number_format: string | null;
}
interface Border {
  op: "border";
  side: "left" | "right" | "top" | "bottom";
  line: string;
  colour: string;
}
interface Gauge {
  column: string;
  points: number;
}

interface Move {
  op: "move";
  source: string;
  target: string;
}
interface Place {
  op: "place_chart" | "place_shape";
  name: string;
  cell: string;
  left: number;
  top: number;
  width: number;
  height: number;
}
type OnRanges = { ranges: string[] } & (
  | { op: "format"; look: Look }
  | { op: "width" | "height"; points: number }
  | Border
  | { op: "merge" | "fit_rows" | "reset_widths" }
  | { op: "hide_rows" | "show_rows" | "hide_columns" | "show_columns" }
  | { op: "add_filter" | "freeze" | "print_area" | "repeat_rows" | "repeat_columns" }
  | { op: "break_above" | "break_before" }
);
interface Page {
  op: "page";
  paper: string | null;
  orientation: string | null;
  fit: [number, number] | null;
  scale: number | null;
  margins: Record<string, number> | null;
  footer: [string, string] | null;
}

interface TextEdit {
  font: string | null;
  size: number | null;
  bold: boolean | null;
  colour: string | null;
}
interface TitleEdit {
  link: { reference: string } | null;
  overlay: boolean | null;
  look: TextEdit | null;
}
interface LegendEdit {
  side: Border["side"] | null;
  overlay: boolean | null;
  look: TextEdit | null;
}
interface AxisEdit {
  shown: boolean | null;
  number_format: string | null;
  labels: "low" | null;
  reversed: true | null;
  detects_dates: false | null;
  gridlines: string | null;
  line: string | null;
  look: TextEdit | null;
  title: TitleEdit | null;
}
interface LabelsStyle {
  shows: string[] | null;
  outside: boolean;
  fill: string | null;
  look: TextEdit | null;
}
interface SeriesStyle {
  name: string;
  fill: string | null;
  line: string | null;
  marker: string | null;
  points: [number, string][];
  varies: boolean | null;
  smooth: boolean | null;
  gap: number | null;
  labels: LabelsStyle | null;
}
interface StyleChart {
  op: "style_chart";
  name: string;
  title: TitleEdit | null;
  legend: LegendEdit | null;
  drop_title: boolean;
  drop_legend: boolean;
  series: SeriesStyle[];
  axes: { role: "category" | "value"; secondary: boolean; edit: AxisEdit }[];
  background: string | null;
  plot_fill: string | null;
  border: string | null;
  rounded: boolean | null;
}

type Operation =
  Move | Place | Page | OnRanges | StyleChart | { op: "remove_filter" | "unfreeze" | "hide_gridlines" };

interface InPlace {
  sheets: { name: string; gauge: Gauge; operations: Operation[] }[];
  refusal: string | null;
  volatile: boolean;
  left_out: string | null;
}
interface Plan {
  view: string;
  pictures: { name: string; before: string; after: string }[];
  in_place: InPlace;
  workbook: string;
}

/** A recipe as JSON, with the keys of docs/recipes.md. */
type Section = Record<string, any>;
type Recipe = Section & { sheets?: Record<string, Section> };
interface Correction {
  sheet: string;
  cells: string;
  key: string;
  value: string;
}
/** Something in a sheet's pictures that can be corrected. */
interface Target {
  sort: "row" | "column" | "cells" | "block" | "chart";
  name: string;
  cells: string;
  /** The role or kind that it was read as, and the one that it may have instead. */
  reading: string;
  doubt: string | null;
  /** Its left, top, right and bottom in the pictures before and after. */
  boxes: number[][];
}

/** What to tell the user, and the buttons under it. The first is the one that is advised. */
interface Offer {
  status?: string;
  problem?: string;
  actions: Action[];
  /** The open workbook has changed, so the design's addresses no longer describe it. */
  spent?: boolean;
  /** A button that stays whatever is done next. */
  keep?: Action;
}
interface Action {
  label: string;
  /** Where the focus goes afterwards, as a selector. */
  focus?: string;
  /** It takes in any edits that were made since the design. */
  outlastsEdits?: boolean;
  run(progress: Progress): Promise<Offer>;
}
type Progress = (text: string, share?: number) => void;

/** Designs a file with the choices that were made when Design was pressed. */
type Designer = (file: File, isApplied: boolean) => Promise<Plan>;
interface Workbook {
  file: File;
  sheet: string; // "" for all
  mayHideMacros?: boolean;
  offer(plan: Plan, redesign: Designer): Offer;
}
interface Host {
  sheetNames(health: Health, signal?: AbortSignal): Promise<string[]>;
  take(scope: string, health: Health): Promise<Workbook>;
}

/** What the actions on the recipe need of the pane's flow. */
interface Pane {
  inExcel: boolean;
  design: Action;
  ask(action: Action): void;
  choiceChanged(event: Event): void;
  /** The workbook that the pictures show. */
  pictured(): File | undefined;
  offered(): Offer;
}
