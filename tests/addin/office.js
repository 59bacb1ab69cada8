// Stands in for Microsoft's office.js. It holds a grid with merges, names and tables, queues every call until `sync`, and refuses to
// give a property that was not loaded. It has no formula engine: a formula's result goes where it goes.
// The test sets `window.host` first: the file, the sheets, the API version and any faults.

(() => {
  const [ROWS, COLUMNS] = [1048576, 16384];
  Object.assign(host, { undoSteps: 0, opened: [], lent: 0, moves: 0, chartLooks: {} });

  const failure = (code, message = code) => Object.assign(new Error(message), { code });
  const minor = (version) => Number(version.split(".")[1]);
  const need = (version) => {
    if (minor(version) > minor(host.version)) throw failure("ApiNotFound");
  };
  const span = (first, last) => Array.from({ length: last - first + 1 }, (_, n) => first + n);
  const named = (items, name) =>
    items.find((each) => each.name === name) ??
    (() => {
      throw failure("ItemNotFound");
    })();

  const setters = (names, set) =>
    Object.defineProperties(
      {},
      Object.fromEntries(names.map((name) => [name, { set: (value) => set(name, value) }])),
    );
  const BORDERS = {
    EdgeLeft: ["left", "right", 0, -1],
    EdgeRight: ["right", "left", 0, 1],
    EdgeTop: ["top", "bottom", -1, 0],
    EdgeBottom: ["bottom", "top", 1, 0],
    InsideVertical: ["right", "left", 0, 1],
    InsideHorizontal: ["bottom", "top", 1, 0],
  };
  const MOST_BYTES = host.replyBytes ?? 5e6; // of one reply, as on the web
  const WIDE = (host.digit ?? 5.25) / 5.25; // widths are held as Windows would give them for Calibri 11

  function parse(address) {
    const ends = address.split(":").map((end) => end.match(/^([A-Z]*)(\d*)$/));
    const rows = ends.map((end) => end[2] - 1);
    const columns = ends.map((end) => [...end[1]].reduce((sum, c) => sum * 26 + c.charCodeAt(0) - 64, 0) - 1);
    const [top, bottom] = rows[0] < 0 ? [0, ROWS - 1] : [rows[0], rows.at(-1)];
    const [left, right] = columns[0] < 0 ? [0, COLUMNS - 1] : [columns[0], columns.at(-1)];
    return { top, left, bottom, right, address };
  }

  function shifted(address, down, across) {
    const { top, left, bottom, right } = parse(address);
    const letters = (n) =>
      n < 0 ? "" : letters(Math.floor(n / 26) - 1) + String.fromCharCode(65 + (n % 26));
    const cell = (row, column) => letters(column + across) + (row + down + 1);
    return [...new Set([cell(top, left), cell(bottom, right)])].join(":");
  }

  /** Excel's side of a range. */
  function range(sheet, { top, left, bottom, right, address }) {
    const inside = (key) => {
      const [row, column] = key.split(",").map(Number);
      return row >= top && row <= bottom && column >= left && column <= right;
    };
    const meets = (name, other = parse(name)) =>
      other.top <= bottom && top <= other.bottom && other.left <= right && left <= other.right;
    const holds = (name, other = parse(name)) =>
      other.top >= top && other.bottom <= bottom && other.left >= left && other.right <= right;
    const keys = () => Object.keys(sheet.cells).filter(inside);
    const grid = (read) =>
      span(top, bottom).map((r) => span(left, right).map((c) => read(sheet.cells[[r, c]]) ?? ""));
    const each = (visit) => span(top, bottom).forEach((r) => span(left, right).forEach((c) => visit(r, c)));
    const paint = (name, value) => each((r, c) => ((sheet.cells[[r, c]] ??= {})[name] = value));
    const painter = (...names) => setters(names, paint);
    const sum = (sizes, usual, first, last) =>
      span(first, last).reduce((total, n) => total + (sizes[n] ?? usual), 0);
    const resize = (sizes, first, last, value) => span(first, last).forEach((n) => (sizes[n] = value));
    /** Two neighbours share a border, so it is set on both. */
    const rule = (index, change) =>
      each((r, c) => {
        const [side, facing, down, across] = BORDERS[index];
        const outermost = { left: c === left, right: c === right, top: r === top, bottom: r === bottom }[
          side
        ];
        if (outermost === index.startsWith("Inside")) return;
        const own = (sheet.cells[[r, c]] ??= {});
        const line = change.style === "None" ? null : { ...own[side], ...change };
        own[side] = (sheet.cells[[r + down, c + across]] ??= {})[facing] = line;
      });
    const format = Object.assign(
      painter("horizontalAlignment", "verticalAlignment", "indentLevel", "wrapText"),
      {
        font: painter("name", "size", "bold", "italic", "color"),
        fill: {
          set color(value) {
            paint("fill", value);
          },
          clear: () => paint("fill", null),
        },
        // It cannot measure text, so a test says what each row would be fitted to.
        autofitRows: () => span(top, bottom).forEach((n) => (sheet.heights[n] = host.fitted?.[sheet.name][n])),
        borders: {
          getItem: (index) =>
            setters(["style", "weight", "color"], (name, value) => rule(index, { [name]: value })),
        },
      },
    );
    Object.defineProperties(format, {
      columnWidth: {
        get: () => (sheet.widths[left] ?? 48) * WIDE,
        set: (value) => resize(sheet.widths, left, right, Math.round((value / WIDE) * 100) / 100),
      },
      useStandardWidth: { set: () => resize(sheet.widths, left, right, undefined) },
      rowHeight: { set: (value) => resize(sheet.heights, top, bottom, value) },
    });
    return {
      format,
      meets,
      address: address ?? String([top, left, bottom, right]),
      rowIndex: top,
      columnIndex: left,
      rowCount: bottom - top + 1,
      columnCount: right - left + 1,
      get left() {
        return (need("1.10"), sum(sheet.widths, 48, 0, left - 1) * WIDE);
      },
      get top() {
        return sum(sheet.heights, 15, 0, top - 1);
      },
      get width() {
        return sum(sheet.widths, 48, left, right) * WIDE;
      },
      get height() {
        return sum(sheet.heights, 15, top, bottom);
      },
      get values() {
        return grid((cell) => cell?.value);
      },
      get formulas() {
        return grid((cell) => cell?.formula ?? cell?.value);
      },
      set numberFormat([[code]]) {
        paint("numberFormat", code);
      },
      set rowHidden(value) {
        resize(sheet.hiddenRows, top, bottom, value);
      },
      set columnHidden(value) {
        resize(sheet.hiddenColumns, left, right, value);
      },
      select() {},
      unmerge: () =>
        (sheet.merges = sheet.merges.filter((each) => !inside(String([parse(each).top, parse(each).left])))),
      merge() {
        if (sheet.tables.some((table) => meets(table.range)))
          throw failure("InvalidOperation", "A table's cells cannot be merged.");
        each(
          (r, c) =>
            (r > top || c > left) && sheet.cells[[r, c]]?.value !== undefined && delete sheet.cells[[r, c]],
        );
        sheet.merges.push(address);
      },
      getUsedRangeOrNullObject() {
        const filled = keys().filter(
          (key) => (sheet.cells[key].formula ?? sheet.cells[key].value ?? "") !== "",
        );
        const [rows, columns] = [0, 1].map((axis) =>
          filled.map((key) => Number(key.split(",")[axis])).sort((a, b) => a - b),
        );
        return filled.length
          ? range(sheet, { top: rows[0], left: columns[0], bottom: rows.at(-1), right: columns.at(-1) })
          : null;
      },
      moveTo(target) {
        need("1.11");
        if (++host.moves === host.failingMove)
          throw failure("GeneralException", "There was an internal error.");
        const solid = [...sheet.merges, ...sheet.tables.map((table) => table.range)];
        if (solid.some((each) => !holds(each) && (meets(each) || target.meets(each))))
          throw failure("InvalidOperation", "Part of a merged cell or of a table cannot be changed.");
        const carried = (name) =>
          holds(name) ? shifted(name, target.rowIndex - top, target.columnIndex - left) : name;
        sheet.merges = sheet.merges.map(carried);
        for (const each of [...sheet.tables, ...sheet.names]) each.range = carried(each.range);
        const cut = keys().map((key) => [key.split(",").map(Number), sheet.cells[key]]);
        for (const [key] of cut) delete sheet.cells[key];
        target.clear();
        for (const [[r, c], cell] of cut) {
          if (host.breaksFormulas && cell.formula) cell.value = "#REF!";
          else if (cell.formula?.includes("RAND(")) cell.value = Math.random();
          sheet.cells[[r - top + target.rowIndex, c - left + target.columnIndex]] = cell;
        }
      },
      clear: () => keys().forEach((key) => delete sheet.cells[key]),
    };
  }

  const collection = (items) => ({ items, getItem: (name) => named(items, name) });

  function shape(own) {
    const resize = (side, other) => (value) => {
      if (own.lockAspectRatio) own[other] *= value / own[side];
      own[side] = value;
    };
    const setters = { width: resize("width", "height"), height: resize("height", "width") };
    return new Proxy(own, {
      set: (_, name, value) => (setters[name] ? setters[name](value) : (own[name] = value), true),
    });
  }

  /** A chart has no model of its own. Each setting is noted in `host.chartLooks`, by its path. */
  function chart(own) {
    const notes = (host.chartLooks[own.name] ??= {});
    const part = (path) =>
      new Proxy(
        {},
        {
          has: () => true,
          set: (_, name, value) => ((notes[`${path}.${name}`] = value), true),
          get(_, name) {
            if (name === "setSolidColor") return (colour) => (notes[path] = colour);
            if (name === "setFormula") return (formula) => (notes[`${path}.formula`] = formula);
            if (name.startsWith("getItem")) return (...keys) => part(`${path}[${keys}]`);
            return part(`${path}.${name}`);
          },
        },
      );
    const series = (name) =>
      new Proxy(part(`series[${name}]`), { get: (rest, key) => (key === "name" ? name : rest[key]) });
    return new Proxy(own, {
      get(_, name) {
        if (name === "series") return { items: host.series[own.name].map(series) };
        return name in own ? own[name] : part(name);
      },
    });
  }

  function worksheet(sheet) {
    const note = (name) => (area) => (sheet[name] = area?.address ?? null);
    return {
      name: sheet.name,
      visibility: sheet.hidden ? "Hidden" : "Visible",
      horizontalPageBreaks: { add: (area) => sheet.rowBreaks.push(area.rowIndex) },
      verticalPageBreaks: { add: (area) => sheet.columnBreaks.push(area.columnIndex) },
      protection: { protected: false },
      charts: collection(sheet.charts.map(chart)),
      get shapes() {
        return (need("1.9"), collection(sheet.shapes.map(shape)));
      },
      tables: collection(sheet.tables),
      getRange: (address) => range(sheet, parse(address)),
      getRangeByIndexes: (top, left, rows, columns) =>
        range(sheet, { top, left, bottom: top + rows - 1, right: left + columns - 1 }),
      getUsedRangeOrNullObject: () => range(sheet, parse(`1:${ROWS}`)).getUsedRangeOrNullObject(),
      set showGridlines(value) {
        sheet.gridlines = value;
      },
      autoFilter: {
        apply(area) {
          if (sheet.tables.some((table) => area.meets(table.range)))
            throw failure("InvalidOperation", "A table has its own filter.");
          sheet.filter = area.address;
        },
        remove: note("filter"),
      },
      freezePanes: { freezeAt: note("frozen"), unfreeze: note("frozen") },
      pageLayout: {
        set zoom({ horizontalFitToPages, verticalFitToPages, scale }) {
          sheet.fit = scale ?? [horizontalFitToPages, verticalFitToPages];
        },
        set paperSize(value) {
          sheet.paper = value;
        },
        setPrintMargins(unit, { left, right, top, bottom }) {
          sheet.margins = [left, right, top, bottom].map((each) => each / { Inches: 1, Points: 72 }[unit]);
        },
        headersFooters: {
          defaultForAllPages: setters(["leftFooter", "rightFooter"], (name, value) => (sheet[name] = value)),
        },
        set orientation(value) {
          sheet.orientation = value;
        },
        setPrintArea: note("printArea"),
        setPrintTitleRows: note("titleRows"),
        setPrintTitleColumns: note("titleColumns"),
      },
    };
  }

  const workbook = () => ({
    name: host.name,
    names: collection(
      host.sheets.flatMap((sheet) =>
        sheet.names.map(({ name, range }) => ({ name, formula: `=${sheet.name}!${range}` })),
      ),
    ),
    worksheets: {
      ...collection(host.sheets.map(worksheet)),
      getActiveWorksheet: () => worksheet(host.sheets[host.active]),
    },
  });

  // The add-in's side: proxies that know only how to reach their object, and what has been loaded.
  const OBJECTS = new Set(
    "worksheets names protection charts shapes tables format font fill borders autoFilter freezePanes pageLayout headersFooters defaultForAllPages horizontalPageBreaks verticalPageBreaks series points dataLabels axes majorGridlines title legend plotArea line border".split(
      " ",
    ),
  );
  const ACTIONS = new Set(
    "add setSolidColor setFormula setPrintMargins clear select merge unmerge moveTo autofitRows apply remove freezeAt unfreeze setPrintArea setPrintTitleRows setPrintTitleColumns".split(
      " ",
    ),
  );
  const REACH = Symbol("reach");

  function proxy(context, reach, loaded = {}) {
    const change = (name, action) =>
      context.queue.push(() => {
        if (context.grouped && host.notUndoable?.includes(name)) throw failure("UndoNotSupported");
        action();
        context.changed ||= name !== "select";
      });
    const assign = (name, value) =>
      change(name, () => {
        if (!(name in reach())) throw failure("InvalidArgument", `No property ${name}`);
        reach()[name] = value;
      });
    const load = (names) => {
      const found = reach();
      if (!found) return;
      const pick = (from, fields) =>
        Object.fromEntries(fields.map((name) => [name, structuredClone(from[name])]));
      const fields = names.split(",").map((name) => name.replace("items/", ""));
      if (!names.startsWith("items/")) Object.assign(loaded, pick(found, fields));
      else loaded.items = found.items.map((item) => proxy(context, () => item, pick(item, fields)));
      context.replied += JSON.stringify(loaded).length;
    };
    const self = new Proxy(
      {},
      {
        set: (_, name, value) => (assign(name, value), true),
        get(_, name) {
          if (name === REACH) return reach;
          if (name === "context") return context;
          if (name === "then") return undefined;
          if (name === "toJSON") return () => loaded;
          if (name === "load") return (names) => (context.queue.push(() => load(names)), self);
          if (name === "set") return (values) => Object.entries(values).forEach((each) => assign(...each));
          if (name === "onChanged") return { add: (handler) => void (host.onChanged = handler) };
          if (name in loaded) return loaded[name];
          if (OBJECTS.has(name)) return proxy(context, () => reach()[name]);
          const call = (values) => reach()[name](...values.map((each) => each?.[REACH]?.() ?? each));
          if (ACTIONS.has(name)) return (...values) => void change(name, () => call(values));
          if (!name.startsWith("get"))
            throw failure("PropertyNotLoaded", `${name} needs load and sync first`);
          return (...values) => {
            let found;
            const state = {};
            context.queue.push(() => (state.isNullObject = !(found = call(values))));
            return proxy(context, () => found, state);
          };
        },
      },
    );
    return self;
  }

  window.Excel = {
    ErrorCodes: {
      invalidOperationInCellEditMode: "InvalidOperationInCellEditMode",
      responsePayloadSizeLimitExceeded: "ResponsePayloadSizeLimitExceeded",
    },
    async run(...given) {
      const [batch, options = {}] = given.reverse();
      if (options.mergeUndoGroup) need("1.20");
      let steps = 0;
      const context = {
        queue: [],
        grouped: options.mergeUndoGroup,
        async sync() {
          const calls = context.queue.splice(0);
          await new Promise((done) => setTimeout(done));
          if (host.editing && !options.delayForCellEdit) throw failure("InvalidOperationInCellEditMode");
          if (context.grouped && host.refusesGroups) throw failure("InvalidArgument");
          Object.assign(context, { changed: false, replied: 0 });
          calls.forEach((call) => call()); // a failure does not roll back the calls before it
          if (context.replied > MOST_BYTES) throw failure("ResponsePayloadSizeLimitExceeded");
          if (context.changed && !(options.mergeUndoGroup && steps++)) host.undoSteps++;
        },
      };
      context.workbook = proxy(context, workbook);
      const result = await batch(context);
      await context.sync();
      return result;
    },
    createWorkbook: async (base64) => void (need("1.8"), host.opened.push(base64)),
  };

  const later = (done, value, message) =>
    setTimeout(() =>
      done(message ? { status: "failed", error: { message } } : { status: "succeeded", value }),
    );
  window.Office = {
    HostType: { Excel: "Excel" },
    FileType: { Compressed: "compressed" },
    AsyncResultStatus: { Succeeded: "succeeded" },
    onReady: async () => ({ host: "Excel" }),
    context: {
      officeTheme: { isDarkTheme: host.dark },
      requirements: {
        isSetSupported: (name, version) => name === "ExcelApi" && minor(version) <= minor(host.version),
      },
      document: {
        getFileAsync(_, done) {
          if (host.withholdsFile || host.lent >= 2)
            return later(done, null, "The operation is not supported");
          host.lent++;
          const bytes = [...atob(host.file)].map((each) => each.charCodeAt(0));
          const SLICE = 4096;
          later(done, {
            size: bytes.length,
            sliceCount: Math.ceil(bytes.length / SLICE),
            getSliceAsync: (place, done) =>
              later(done, { data: bytes.slice(place * SLICE, (place + 1) * SLICE) }),
            closeAsync: (done) => (host.lent--, later(done)),
          });
        },
      },
    },
  };
})();
