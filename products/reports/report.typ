// All text comes in as JSON strings, which Typst sets as they are and never reads as markup.
#let doc = json(bytes(sys.inputs.document))
#let (ink, quiet, line-color, wash, own, rival) = (rgb("#1b2126"), rgb("#56616b"), rgb("#dde1e5"), rgb("#f5f6f7"), rgb("#0067a5"), rgb("#9aa7b2"))
#let is-rtl = doc.language != "en"
#let fonts(language) = ("Noto Sans", if language == "ur" { "Noto Nastaliq Urdu" } else { "Noto Sans Arabic" })
// Nastaliq climbs and drops far beyond the line.
#let spaced(language, body) = {
  set text(font: fonts(language), ..if language == "ur" { (top-edge: 1.35em, bottom-edge: -0.55em) } else { (top-edge: 0.85em, bottom-edge: -0.25em) })
  set par(leading: 0.35em)
  body
}

#set document(title: doc.title)
#set text(size: 10pt, fill: ink, lang: doc.language, dir: if is-rtl { rtl } else { ltr })
#show: spaced.with(doc.language)
#set page(paper: "a4", margin: (x: 1.8cm, y: 2cm), footer: context text(8pt, quiet)[#doc.title #h(1fr) #counter(page).display("1")])
#show heading: set text(14pt, own)
#show heading: set block(above: 1.7em, below: 0.7em)

// A word wider than its column and padding, such as a list of listing ids, would run over the next one.
#let wrapped(body) = layout(column => {
  show regex("[!-~]{7,}"): word => context if measure(word.text.clusters().map(box).join()).width > column.width + 8pt { word.text.clusters().intersperse(sym.zws).join() } else { word }
  body
})

#let cell(it) = {
  let body = text(weight: if it.is_strong { "bold" } else { "regular" }, it.text)
  if it.language != "" {
    let quote-rtl = it.language in ("ar", "ur")
    block(width: 100%, spaced(it.language, { set text(dir: if quote-rtl { rtl } else { ltr }); body }))
  } else { body }
  if it.note != "" { linebreak(); text(7.5pt, quiet, it.note) }
}

#let bar(it, top) = box(width: 100%, height: 11pt, {
  place(start, rect(width: 100%, height: 100%, fill: wash))
  place(start, rect(width: it.value / top * 100%, height: 100%, fill: if it.is_focus { own } else { rival }))
  if it.interval != none {
    let (low, high) = it.interval
    place(start + horizon, dx: low * 100% * if is-rtl { -1 } else { 1 }, rect(width: (high - low) * 100%, height: 1.5pt, fill: ink))
  }
})

#text(21pt, weight: "bold", doc.title)

#text(quiet, doc.subtitle)

#for (index, section) in doc.sections.enumerate() {
  if index == doc.sections.len() - 2 { pagebreak(weak: true) }
  let rows = if section.table == none { 0 } else { section.table.rows.len() }
  block(breakable: rows > 9, above: 1.7em, width: 100%, {
    heading(section.title)
    for sentence in section.sentences { block(sticky: rows > 0, spacing: 0.6em, sentence) }
    if section.chart != none {
      let top = if section.chart.are_shares { 1 } else { calc.max(..section.chart.bars.map(it => it.value)) }
      text(8pt, quiet, section.chart.title)
      grid(columns: (30%, 1fr, 17%), gutter: 6pt, align: start + horizon, ..section.chart.bars.map(it => (text(9pt, it.label), bar(it, top), text(9pt, it.text))).flatten())
    }
    if section.table != none {
      set text(9pt)
      set table.cell(breakable: false)
      table(
        columns: section.table.widths.map(it => it * 1fr), stroke: (x: none, y: 0.5pt + line-color), inset: (x: 6pt, y: 4pt), align: start + horizon,
        fill: (_, y) => if y == 0 { wash },
        table.header(..section.table.headers.map(it => wrapped(text(weight: "bold", it)))),
        ..section.table.rows.flatten().map(cell).map(wrapped),
      )
    }
  })
}
