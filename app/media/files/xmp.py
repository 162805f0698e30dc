"""XMP, in which photo programs keep dates and the names of faces: reading it, and editing a sidecar's."""

import io
import json
import math
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import astuple, dataclass
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

_NAMESPACES = {
    "x": "adobe:ns:meta/",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "exif": "http://ns.adobe.com/exif/1.0/",
    "photoshop": "http://ns.adobe.com/photoshop/1.0/",
    "xmp": "http://ns.adobe.com/xap/1.0/",
    "mwg-rs": "http://www.metadataworkinggroup.com/schemas/regions/",
    "stArea": "http://ns.adobe.com/xmp/sType/Area#",
    "stDim": "http://ns.adobe.com/xap/1.0/sType/Dimensions#",
    "MPRI": "http://ns.microsoft.com/photo/1.2/t/RegionInfo#",
    "MPReg": "http://ns.microsoft.com/photo/1.2/t/Region#",
    "Iptc4xmpExt": "http://iptc.org/std/Iptc4xmpExt/2008-02-29/",
    "familiar": "urn:familiar-faces:xmp:1/",
}
_PACKET = '<?xpacket begin="\ufeff" id="W5M0MpCehiHzreSzNTczkc9d"?>\n{}\n<?xpacket end="w"?>\n'
# Our regions and names as JSON. It stands apart from them, since other programs drop what they do not know of a region.
_WRITTEN = "familiar:Written"


@dataclass(frozen=True)
class Region:
    """A named face, in shares of the picture's width and height."""

    name: str
    x: float  # of its centre
    y: float
    width: float
    height: float

    def lies_on(self, other: "Region") -> bool:
        """Each holds the other's centre. Programs draw boxes of very different sizes around one face."""
        across, down = min(self.width, other.width), min(self.height, other.height)
        return abs(self.x - other.x) < across / 2 and abs(self.y - other.y) < down / 2

    def is_among(self, others: Collection["Region"]) -> bool:
        return any(other.name == self.name and self.lies_on(other) for other in others)


class Xmp:
    def __init__(self, packet: bytes = b"") -> None:
        """Raises ValueError if it is no XMP. With no packet it is empty."""
        self._prefixes = list(_NAMESPACES.items())
        self._root = Element(_tag("x:xmpmeta"))
        SubElement(self._root, _tag("rdf:RDF"))
        if packet.strip():
            parser = ElementTree.XMLParser(target=ElementTree.TreeBuilder(insert_comments=True, insert_pis=True))
            try:
                self._root = ElementTree.fromstring(packet, parser)
                self._prefixes += [pair for _, pair in ElementTree.iterparse(io.BytesIO(packet), ["start-ns"])]
            except (ElementTree.ParseError, LookupError) as error:
                raise ValueError(str(error)) from error
        if (rdf := next(self._root.iter(_tag("rdf:RDF")), None)) is None:
            raise ValueError("it holds no RDF")
        self._rdf = rdf

    def text(self, name: str) -> str:
        """Of one of the file's own properties. Those of its ingredients lie deeper."""
        found = (each.get(_tag(name)) or each.findtext(_tag(name)) for each in self._rdf)
        return next(filter(None, found), "")

    def regions(self) -> list[Region]:
        """The named faces, in the MWG's form or else in Microsoft's."""
        mwg = [region for _, _, region in self._mwg_regions()]
        return mwg + [region for region in self._microsoft_regions() if not any(map(region.lies_on, mwg))]

    def written(self) -> tuple[list[Region], list[str]]:
        """The regions and the names that Familiar added."""
        with suppress(ValueError, TypeError):
            regions, names = json.loads(self.text(_WRITTEN))
            return [Region(name, *map(float, area)) for name, *area in regions], list(names)
        return [], []

    def size(self) -> tuple[float, float] | None:
        """Of the picture on which the regions were measured, if it says."""
        for dimensions in self._rdf.iter(_tag("mwg-rs:AppliedToDimensions")):
            with suppress(ValueError):
                width, height = (float(_field(dimensions, f"stDim:{side}")) for side in "wh")
                return (width, height) if 0 < width * height < math.inf else None
        return None

    def put_people(self, names: Collection[str], regions: Sequence[Region], size: tuple[int, int]) -> bool:
        """Replaces what Familiar wrote here before, and nothing else. Returns whether that changed anything."""
        before, (old_regions, old_names) = self.text(_WRITTEN), self.written()
        count = len(list(self._rdf.iter()))
        for bag, item, region in list(self._mwg_regions()):
            if region.is_among(old_regions):
                bag.remove(item)
        for bag, item in list(self._items("Iptc4xmpExt:PersonInImage")):
            if item.text in old_names:
                bag.remove(item)
        theirs = [region for _, _, region in self._mwg_regions()]
        regions = [region for region in regions if not region.is_among(theirs)]
        names = sorted(set(names) - {item.text for _, item in self._items("Iptc4xmpExt:PersonInImage")})
        for region in regions:
            self._add_region(region, size)
        for name in names:
            SubElement(_bag(self._property("Iptc4xmpExt:PersonInImage")), _tag("rdf:li")).text = name
        if before or names or regions:
            self._property(_WRITTEN).text = json.dumps([list(map(astuple, regions)), names])
        return self.text(_WRITTEN) != before or len(list(self._rdf.iter())) != count

    def to_bytes(self) -> bytes:
        for prefix, namespace in self._prefixes:
            with suppress(ValueError):  # ElementTree keeps ns0, ns1 and so on for itself.
                ElementTree.register_namespace(prefix or "ns0", namespace)
        ElementTree.indent(self._root, " ")
        return _PACKET.format(ElementTree.tostring(self._root, "unicode").replace("\r", "&#13;")).encode()

    def _items(self, name: str) -> Iterator[tuple[Element, Element]]:
        """Each item of a list, after the element that holds it."""
        return ((bag, item) for each in self._rdf.iter(_tag(name)) for bag in each for item in bag)

    def _mwg_regions(self) -> Iterator[tuple[Element, Element, Region]]:
        for bag, item in self._items("mwg-rs:RegionList"):
            if (name := _field(item, "mwg-rs:Name")) and _field(item, "mwg-rs:Type") in ("Face", ""):
                with suppress(ValueError):
                    yield bag, item, Region(name, *(float(_field(item, f"stArea:{side}")) for side in "xywh"))

    def _microsoft_regions(self) -> Iterator[Region]:
        for _, item in self._items("MPRI:Regions"):
            if name := _field(item, "MPReg:PersonDisplayName"):
                with suppress(ValueError):
                    left, top, width, height = map(float, _field(item, "MPReg:Rectangle").split(","))
                    yield Region(name, left + width / 2, top + height / 2, width, height)

    def _add_region(self, region: Region, size: tuple[int, int]) -> None:
        regions = _struct(self._property("mwg-rs:Regions"))
        if not self.size():
            dimensions = _child(regions, "mwg-rs:AppliedToDimensions")
            dimensions.clear()
            _fill(dimensions, "stDim", w=size[0], h=size[1], unit="pixel")
        item = SubElement(_bag(_child(regions, "mwg-rs:RegionList")), _tag("rdf:li"))
        _fill(item, "mwg-rs", Name=region.name, Type="Face")
        area = _child(item, "mwg-rs:Area")
        _fill(area, "stArea", x=region.x, y=region.y, w=region.width, h=region.height, unit="normalized")

    def _property(self, name: str) -> Element:
        """Made if it is absent."""
        for description in self._rdf:
            description.attrib.pop(_tag(name), None)  # A text may be written as an attribute too.
        if (found := self._rdf.find(f"*/{_tag(name)}")) is not None:
            return found
        description = _child(self._rdf, "rdf:Description")
        description.attrib.setdefault(_tag("rdf:about"), "")
        return _child(description, name)


def _tag(name: str) -> str:
    prefix, local = name.split(":")
    return f"{{{_NAMESPACES[prefix]}}}{local}"


def _field(struct: Element, name: str) -> str:
    """RDF lets it be an attribute or an element, at one of several depths."""
    found = (each.text if each.tag == _tag(name) else each.get(_tag(name)) for each in struct.iter())
    return next(filter(None, found), "").strip()


def _child(parent: Element, name: str) -> Element:
    found = parent.find(_tag(name))
    return SubElement(parent, _tag(name)) if found is None else found


def _bag(parent: Element) -> Element:
    return _child(parent, "rdf:Bag" if parent.find(_tag("rdf:Seq")) is None else "rdf:Seq")


def _struct(parent: Element) -> Element:
    """The element that holds its fields."""
    if (description := parent.find(_tag("rdf:Description"))) is not None:
        return description
    parent.set(_tag("rdf:parseType"), "Resource")
    return parent


def _fill(parent: Element, prefix: str, **fields: object) -> None:
    for name, value in fields.items():
        _child(_struct(parent), f"{prefix}:{name}").text = str(value)
