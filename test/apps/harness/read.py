"""Prints a saved file as JSON: read.py csv|zip|xlsx|odt FILE. It shares no parser with the product."""

import csv
import json
import sys
from xml.etree import ElementTree
from zipfile import ZipFile

TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
STYLE = "{urn:oasis:names:tc:opendocument:xmlns:style:1.0}"


def read_csv(path):
    with open(path, newline="", encoding="utf-8-sig") as file:
        return list(csv.reader(file, strict=True))


def read_zip(path):
    archive = ZipFile(path)
    return {each.filename: archive.read(each).decode() for each in archive.infolist() if not each.is_dir()}


def read_xlsx(path):
    archive = ZipFile(path)
    names = archive.namelist()

    def find(name, pattern):
        return ElementTree.fromstring(archive.read(name)).findall(pattern) if name in names else []

    def words(element):
        return "".join(each.text or "" for each in element.findall(".//{*}t"))

    strings = [words(each) for each in find("xl/sharedStrings.xml", "{*}si")]
    rows, formulas = [], {}
    for cell in find("xl/worksheets/sheet1.xml", ".//{*}c"):
        address, kind, value = cell.get("r"), cell.get("t", "n"), cell.findtext("{*}v")
        if cell.find("{*}f") is not None:
            formulas[address] = "=" + cell.findtext("{*}f")
        if kind == "inlineStr":
            value = words(cell)
        elif value is None:
            continue
        else:
            value = {"n": float, "s": lambda at: strings[int(at)], "b": "1".__eq__}.get(kind, str)(value)
        letters = address.rstrip("0123456789")
        row = int(address[len(letters) :])
        column = sum((ord(letter) - 64) * 26**place for place, letter in enumerate(reversed(letters)))
        rows += [[] for _ in range(row - len(rows))]
        rows[row - 1] += [None] * (column - 1 - len(rows[row - 1])) + [value]
    charts = [
        [each.text for each in find(name, ".//{*}f")]
        for name in names
        if name.startswith("xl/charts/chart") and name.endswith(".xml")
    ]
    sheet = find("xl/workbook.xml", ".//{*}sheet")[0].get("name")
    return {"name": sheet, "rows": rows, "formulas": formulas, "charts": charts}


def read_odt(path):
    content = ElementTree.fromstring(ZipFile(path).read("content.xml"))
    parents = {each.get(STYLE + "name"): each.get(STYLE + "parent-style-name") for each in content.iter(STYLE + "style")}

    def words(element):
        if element.tag == TEXT + "s":
            return " " * int(element.get(TEXT + "c", 1))
        own = {TEXT + "tab": "\t", TEXT + "line-break": "\n"}.get(element.tag, element.text or "")
        return own + "".join(words(child) + (child.tail or "") for child in element)

    def style(element):
        name = element.get(TEXT + "style-name", "Standard")
        return (parents.get(name) or name).replace("_20_", " ")

    return [{"style": style(each), "text": words(each)} for each in content.iter() if each.tag in (TEXT + "p", TEXT + "h")]


READERS = {"csv": read_csv, "zip": read_zip, "xlsx": read_xlsx, "odt": read_odt}
json.dump(READERS[sys.argv[1]](sys.argv[2]), sys.stdout)
