#include "app/figure/page_output.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <zlib.h>

#include <cmath>
#include <map>

#include "app/base/error.h"
#include "app/figure/cairo_canvas.h"

namespace gridlens {
namespace {

constexpr double kMostPngPixels = 1 << 27;

cairo_status_t append(void* bytes, const unsigned char* data, unsigned length) {
  try {
    static_cast<std::string*>(bytes)->append(reinterpret_cast<const char*>(data), length);
    return CAIRO_STATUS_SUCCESS;
  } catch (const std::bad_alloc&) {
    return CAIRO_STATUS_NO_MEMORY;
  }
}

CairoSurface owned(cairo_surface_t* surface) { return {surface, cairo_surface_destroy}; }

void require(cairo_status_t status) {
  if (status != CAIRO_STATUS_SUCCESS)
    throw Error("The figure could not be drawn: {0}"_t(cairo_status_to_string(status)));
}

void paint(const Page& page, cairo_surface_t* surface, double unitsPerPoint) {
  CairoCanvas canvas(surface, unitsPerPoint);
  page.draw(canvas);
  require(canvas.status());
  cairo_surface_flush(surface);
}

CairoSurface rasterise(const Page& page, double pixelsPerPoint) {
  const Vec2 size = page.size() * pixelsPerPoint;
  if (size.x * size.y > kMostPngPixels || std::max(size.x, size.y) > INT16_MAX) {
    throw BadInput("The picture would be {0} pixels. Lower --dpi or --width, or write SVG or PDF."_t(
        sizeText(std::llround(size.x), std::llround(size.y))));
  }
  CairoSurface surface =
      owned(cairo_image_surface_create(CAIRO_FORMAT_ARGB32, std::max(1, static_cast<int>(std::lround(size.x))),
                                       std::max(1, static_cast<int>(std::lround(size.y)))));
  paint(page, surface.get(), pixelsPerPoint);
  return surface;
}

// Cairo names an SVG's images by a counter that runs through the whole process.
std::string renumbered(const std::string& svg) {
  constexpr std::string_view kPrefix = "source-";
  std::map<std::string, std::size_t> numbers;
  std::string stable;
  std::size_t done = 0;
  for (std::size_t at = svg.find(kPrefix); at != std::string::npos; at = svg.find(kPrefix, done)) {
    const std::size_t digits = at + kPrefix.size();
    stable.append(svg, done, digits - done);
    done = svg.find_first_not_of("0123456789", digits);
    stable += std::to_string(numbers.try_emplace(svg.substr(digits, done - digits), numbers.size()).first->second);
  }
  return stable.append(svg, done);
}

// Cairo writes no pHYs chunk, by which LaTeX and slides learn a PNG's printed size.
std::string withResolution(std::string png, int dpi) {
  const auto bigEndian = [](std::uint64_t value) {
    return std::string{static_cast<char>(value >> 24), static_cast<char>(value >> 16), static_cast<char>(value >> 8),
                       static_cast<char>(value)};
  };
  const std::string perMetre = bigEndian(std::lround(dpi / 0.0254));
  const std::string chunk = "pHYs" + perMetre + perMetre + '\1';
  const uLong checksum = crc32(0, reinterpret_cast<const Bytef*>(chunk.data()), static_cast<uInt>(chunk.size()));
  constexpr std::size_t kEndOfHeader = 33;
  return png.insert(kEndOfHeader, bigEndian(chunk.size() - 4) + chunk + bigEndian(checksum));
}

}  // namespace

std::string encode(const Page& page, FigureFormat format, int dpi) {
  std::string bytes;
  if (format == FigureFormat::png) {
    require(cairo_surface_write_to_png_stream(rasterise(page, dpi / 72.0).get(), append, &bytes));
    return withResolution(bytes, dpi);
  }
  const bool svg = format == FigureFormat::svg;
  const CairoSurface surface = owned((svg ? cairo_svg_surface_create_for_stream : cairo_pdf_surface_create_for_stream)(
      append, &bytes, page.size().x, page.size().y));
  if (svg) {
    cairo_svg_surface_set_document_unit(surface.get(), CAIRO_SVG_UNIT_PT);
  } else {
    cairo_pdf_surface_restrict_to_version(surface.get(), CAIRO_PDF_VERSION_1_5);  // pdfLaTeX warns of newer ones
    cairo_pdf_surface_set_metadata(surface.get(), CAIRO_PDF_METADATA_CREATE_DATE,
                                   "");  // no date: the same bytes each time
  }
  paint(page, surface.get(), 1);
  cairo_surface_finish(surface.get());
  require(cairo_surface_status(surface.get()));
  return svg ? renumbered(bytes) : bytes;
}

FigurePixels pixelsOf(const Page& page, double pixelsPerPoint) {
  const CairoSurface image = rasterise(page, pixelsPerPoint);
  FigurePixels drawn{
      cairo_image_surface_get_width(image.get()), cairo_image_surface_get_height(image.get()), {}, page.size()};
  const auto* pixels = reinterpret_cast<const std::uint32_t*>(cairo_image_surface_get_data(image.get()));
  drawn.pixels.reserve(drawn.width * drawn.height);
  for (const std::uint32_t pixel : std::span(pixels, drawn.width * drawn.height)) {
    const std::uint32_t alpha = pixel >> 24;
    const auto channel = [&](int shift) {
      return static_cast<std::uint8_t>((pixel >> shift & 255) * 255 / std::max(alpha, 1U));
    };
    drawn.pixels.push_back({channel(16), channel(8), channel(0), static_cast<std::uint8_t>(alpha)});
  }
  return drawn;
}

std::unique_ptr<Page> layOut(const Figure& figure, Film* film) {
  CairoCanvas measure(owned(cairo_image_surface_create(CAIRO_FORMAT_ARGB32, 1, 1)).get(), 1);
  return std::make_unique<Page>(figure, measure, film);
}

void requireRecords(const Figure& figure) {
  if (const Phrase lost = figure.result.failure(); !lost.empty()) throw EngineFailure(lost);
}

}  // namespace gridlens
