-- Loads the document from document.json, after Quarto has expanded its shortcodes.
-- Prose is read as Markdown with no raw markup and no attributes, so it cannot become code.

local function read(path)
  local file = io.open(path, "rb")
  if not file then return nil end
  local content = file:read("a")
  file:close()
  return content
end

local document = pandoc.json.decode(read("document.json"), false)
local is_html, is_word = quarto.doc.is_format("html"), quarto.doc.is_format("docx")
local RAW = is_html and "html" or is_word and "openxml" or "typst"
local NBSP = "\u{a0}"
local MARKDOWN = "markdown-raw_html-raw_tex-raw_attribute-native_divs-native_spans-citations"
  .. "-yaml_metadata_block-pandoc_title_block-latex_macros+tex_math_single_backslash"
  .. "+lists_without_preceding_blankline-blank_before_header"
local PICTURES = { png = "png", jpg = "jpeg", jpeg = "jpeg", gif = "gif" }

local function raw(text) return pandoc.RawBlock(RAW, text) end

local function bare(element)
  element.attr = pandoc.Attr()
  return element
end

-- Only a picture in the script's own folder is shown: nothing is fetched, and no other file read.
local pictures, folder = 0, nil
local function picture(image)
  local extension = (image.src:match("%.(%a+)$") or ""):lower()
  local is_inside = not (image.src:match("^[/\\~]") or image.src:match(":") or image.src:match("%.%."))
  local path = (folder or "") .. "/" .. image.src:gsub("%%20", " ")
  local content = PICTURES[extension] and is_inside and folder and read(path)
  if not content or not pcall(pandoc.image.size, content) then
    return pandoc.Inlines("[") .. image.caption .. pandoc.Inlines("] ") .. { pandoc.Code(image.src) }
  end
  if is_html then
    local source = "data:image/" .. PICTURES[extension] .. ";base64," .. quarto.base64.encode(content)
    return pandoc.Image(image.caption, source)
  end
  pictures = pictures + 1
  local name = "prose-" .. pictures .. "." .. pandoc.image.format(content)
  local file = assert(io.open(name, "wb"))
  file:write(content)
  file:close()
  if is_word then return pandoc.Image(image.caption, name, "", { height = "6cm" }) end
  return pandoc.RawInline("typst", '#box(image("' .. name .. '", height: 6cm, fit: "contain"))')
end

local function division(div)
  for _, class in ipairs(document.hidden) do
    if div.classes:includes(class) then return {} end
  end
  local kind = div.classes:find_if(function(class) return class:match("^callout%-%a+$") end)
  if not kind then return div.content end
  local first, title = div.content[1], div.attributes.title
  if first and first.t == "Header" then title = div.content:remove(1).content end
  if title then div.content:insert(1, pandoc.Para({ pandoc.Strong(pandoc.Inlines(title)) })) end
  local style = (kind == "callout-note" or kind == "callout-tip") and "note" or "warning"
  if is_html then return pandoc.Div(div.content, { class = "callout callout-" .. style }) end
  if is_word then return pandoc.BlockQuote(div.content) end
  return pandoc.Blocks({ raw('#pg-callout("' .. style .. '")[') }) .. div.content .. { raw("]") }
end

local SAFE = {
  Code = bare,
  CodeBlock = bare,
  Div = division,
  Figure = function(figure) return figure.content .. figure.caption.long end,
  Header = function(header) return pandoc.Header(header.level, header.content) end,
  Image = picture,
  Link = function(link)
    if not (link.target:match("^https?://") or link.target:match("^mailto:")) then
      return link.content
    end
    return pandoc.Link(link.content, link.target)
  end,
  Span = function(span) return span.content end,
  Table = bare,
}

local FRENCH = {
  -- TeX's decimal comma, which would otherwise be spaced as in a list.
  Math = function(math)
    math.text = math.text:gsub("(%d+){,}(%d+)", "{\\text{%1,%2}}")
    return math
  end,
  Quoted = function(quoted)
    if quoted.quotetype ~= "DoubleQuote" then return nil end
    return pandoc.Inlines({ pandoc.Str("«" .. NBSP) }) .. quoted.content .. { pandoc.Str(NBSP .. "»") }
  end,
  Inlines = function(inlines)
    for at, inline in ipairs(inlines) do
      if inline.t == "Space" or inline.t == "SoftBreak" then
        local before, after = inlines[at - 1], inlines[at + 1]
        before = before and before.t == "Str" and before.text or ""
        after = after and after.t == "Str" and after.text or ""
        local thousands = before:match("%d$") and after:match("^%d%d%d%f[%D]")
        if after:match("^[:;?!%%]") or after:match("^»") or before:match("«$") or thousands then
          inlines[at] = pandoc.Str(NBSP)
        end
      end
    end
    return inlines
  end,
}

local function typeset(element)
  return document.language == "fr" and element:walk(FRENCH) or element
end

local function plain(text)
  return typeset(pandoc.Inlines(document.language == "fr" and text:gsub("'", "’") or text))
end

-- Raw markup, between whose parts a Word document has its pictures.
local function made_by_us(entry)
  if entry.heading then return pandoc.Blocks({ pandoc.Header(entry.level, plain(entry.heading)) }) end
  local result = pandoc.Blocks({})
  for at, part in ipairs(entry.raw) do
    if at % 2 == 1 then
      result:insert(raw(part))
    else
      local file, width = part:match("(%S+) (%S+)")
      result:insert(pandoc.Plain({ pandoc.Image({}, file, "", { width = width }) }))
    end
  end
  return result
end

local function prose(text) return typeset(pandoc.read(text, MARKDOWN).blocks:walk(SAFE)) end

-- A script's prose is read at once, since a division, a footnote or a link may span several chunks.
local function script_blocks(entries)
  local mark = "pyglmr" .. pandoc.utils.sha1(pandoc.json.encode(entries))
  local texts, made = {}, {}
  for at, entry in ipairs(entries) do
    texts[at] = entry.markdown or (mark .. at)
    if not entry.markdown then made[mark .. at] = made_by_us(entry) end
  end
  local source = table.concat(texts, "\n\n"):gsub("<!%-%-.-%-%->", function(comment)
    if not comment:find(mark, 1, true) then return "" end
  end)
  local function ours(block)
    local first = block.content[1]
    local found = #block.content == 1 and first.t == "Str" and made[first.text]
    if found then made[first.text] = nil end
    return found or nil
  end
  local result = prose(source):walk({ Para = ours, Plain = ours })
  if not next(made) then return result end
  -- Prose has swallowed a card, by a fence left open for instance: read each piece alone.
  result = pandoc.Blocks({})
  for _, entry in ipairs(entries) do
    result:extend(entry.markdown and prose(entry.markdown) or made_by_us(entry))
  end
  return result
end

-- The same blocks, with their highest headings at `level`.
local function shifted(body, level)
  local top = 6
  body:walk({ Header = function(header) top = math.min(top, header.level) end })
  return body:walk({
    Header = function(header)
      header.level = math.min(6, header.level - top + level)
      return header
    end,
  })
end

local function blocks(entries)
  local result = pandoc.Blocks({})
  for _, entry in ipairs(entries) do
    folder = entry.folder
    if entry.script then
      result:extend(shifted(script_blocks(entry.script), entry.level))
    else
      result:extend(entry.markdown and prose(entry.markdown) or made_by_us(entry))
    end
  end
  return result
end

-- Headings start at level 2 in HTML, under the title, and at level 1 elsewhere.
local function outlined(body)
  local links = pandoc.List()
  body = body:walk({
    Header = function(header)
      if header.level == 2 then
        header.identifier = "section-" .. (#links + 1)
        local text = pandoc.Inlines(pandoc.utils.stringify(header.content))
        links:insert(pandoc.Plain({ pandoc.Link(text, "#" .. header.identifier) }))
      end
      header.level = header.level - (is_html and 0 or 1)
      return header
    end,
  })
  return body, #links > 2 and pandoc.Blocks({ pandoc.BulletList(links) }) or nil
end

-- A landscape page is too wide for prose.
local function narrowed(body)
  local result = pandoc.Blocks({})
  for _, block in ipairs(body) do
    local is_ours = block.t == "Header" or block.t == "RawBlock"
    local is_short_table = block.t == "Table" and #block.bodies == 1 and #block.bodies[1].body < 12
    local opening = raw("#pg-prose(" .. tostring(not is_short_table) .. ")[")
    result:extend(is_ours and { block } or { opening, block, raw("]") })
  end
  return result
end

function Pandoc(doc)
  local meta = doc.meta
  meta.heading, meta.subheading = plain(document.title), plain(document.subtitle)
  meta.language, meta.contents = document.language, plain(document.contents)
  meta.opening = blocks(document.opening)
  meta.stylesheet = is_html and pandoc.Blocks({ raw(read("report.css")) }) or nil
  doc.blocks, meta.sections = outlined(blocks(document.body))
  if is_word then
    local contents = pandoc.Div({ pandoc.Para(meta.contents) }, { ["custom-style"] = "Rubric" })
    local front = meta.opening .. (meta.sections and { contents, meta.sections[1] } or {})
    local titles = { title = meta.heading, subtitle = meta.subheading, lang = document.language }
    return pandoc.Pandoc(front .. doc.blocks, titles)
  end
  return pandoc.Pandoc(is_html and doc.blocks or narrowed(doc.blocks), meta)
end
