// What the server sends (its /openapi.json is the source), and what the pane asks of the program around it.

interface Health {
  themes: string[];
  model: string | null;
  size_limit: number;
  in_place_cells: number;
}

interface Component {
  id: string;
  description: string;
  source: string;
  target: string;
  pinned: string | null;
}

interface SheetReport {
  name: string;
  action: "rearranged" | "fitted" | "unchanged";
  reason: string | null;
  themed: boolean;
  components: Component[];
  score_before: Record<string, number>;
  score_after: Record<string, number>;
  defects_before: Record<string, number>;
  defects_after: Record<string, number>;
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
);
type Operation =
  | Move
  | Place
  | OnRanges
  | { op: "remove_filter" | "unfreeze" | "hide_gridlines" | "portrait" | "landscape" };

interface InPlace {
  sheets: { name: string; gauge: Gauge; operations: Operation[] }[];
  refusal: string | null;
  volatile: boolean;
}
interface Pictures {
  before: string;
  after: string;
}
interface Plan {
  report: { sheets: SheetReport[] };
  pictures: Pictures[];
  in_place: InPlace;
  workbook: string;
}

/** What to tell the user, and the buttons under it. The first is the one that is advised. */
interface Offer {
  status?: string;
  problem?: string;
  actions: Action[];
  spent?: boolean;
}
interface Action {
  label: string;
  run(progress: Progress): Promise<Offer>;
}
type Progress = (text: string, share?: number) => void;

interface Workbook {
  file: File;
  sheet: string; // "" for all
  mayHideMacros?: boolean;
  offer(plan: Plan): Offer;
}
type Host = (scope: string, health: Health) => Promise<Workbook>;
