"""Files as other programs write them."""

import io
import json
import zipfile
from html import escape

_SHEETS = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
_RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_PACKAGE = "http://schemas.openxmlformats.org/package/2006"


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def xlsx(**tabs):
    """Each tab is a list of rows, or its own XML."""

    def cell(value):
        if isinstance(value, str):
            return f'<c t="inlineStr"><is><t>{escape(value)}</t></is></c>'
        return f"<c><v>{value}</v></c>"

    def relations(targets):
        links = "".join(
            f'<Relationship Id="{key}" Type="{_RELATIONS}/{kind}" Target="{to}"/>' for key, kind, to in targets
        )
        return f'<Relationships xmlns="{_PACKAGE}/relationships">{links}</Relationships>'

    listed = "".join(f'<sheet name="{tab}" sheetId="{n}" r:id="{tab}"/>' for n, tab in enumerate(tabs, 1))
    files = {
        "[Content_Types].xml": f'<Types xmlns="{_PACKAGE}/content-types"/>',
        "_rels/.rels": relations([("book", "officeDocument", "xl/workbook.xml")]),
        "xl/workbook.xml": f'<workbook xmlns="{_SHEETS}" xmlns:r="{_RELATIONS}"><sheets>{listed}</sheets></workbook>',
        "xl/_rels/workbook.xml.rels": relations((tab, "worksheet", f"worksheets/{tab}.xml") for tab in tabs),
    }
    for tab, rows in tabs.items():
        xml = rows if isinstance(rows, str) else "".join(f"<row>{''.join(map(cell, row))}</row>" for row in rows)
        files[f"xl/worksheets/{tab}.xml"] = f'<worksheet xmlns="{_SHEETS}"><sheetData>{xml}</sheetData></worksheet>'
    return zipped(files)


def ods(rows, repeated=1):
    def cell(value):
        kind = '"string"' if isinstance(value, str) else f'"float" office:value="{value}"'
        start = f'<table:table-cell table:number-columns-repeated="{repeated}" office:value-type={kind}>'
        return f"{start}<text:p>{escape(str(value))}</text:p></table:table-cell>"

    start = f'<table:table-row table:number-rows-repeated="{repeated}">'
    table = "".join(f"{start}{''.join(map(cell, row))}</table:table-row>" for row in rows)
    body = f'<office:spreadsheet><table:table table:name="List">{table}</table:table></office:spreadsheet>'
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest:manifest/>",
            "content.xml": f"<office:document-content><office:body>{body}</office:body></office:document-content>",
        }
    )


def kml(*placemarks):
    inside = "".join(f"<Placemark>{placemark}</Placemark>" for placemark in placemarks)
    document = f"<Document><name>Our map</name><Folder>{inside}</Folder></Document>"
    return (
        f'<?xml version="1.0" encoding="UTF-8"?>\n<kml xmlns="http://www.opengis.net/kml/2.2">{document}</kml>'.encode()
    )


def takeout(*reviews, at=(24.94, 60.17)):
    features = [{"geometry": {"type": "Point", "coordinates": at}, "properties": review} for review in reviews]
    return json.dumps({"type": "FeatureCollection", "features": features}).encode()
