// PGM and PPM: P2 and P3 hold their samples as text, P5 and P6 as bytes.

#include <algorithm>

#include "app/base/text.h"
#include "app/io/image_decoders.h"

namespace gridlens {
namespace {

constexpr std::string_view kEndsOfWord = " \t\n\v\f\r#";
constexpr Count kLargestMaximum = 65535;

void skipUntil(std::string_view& unread, std::string_view characters) {
  unread.remove_prefix(std::min(unread.find_first_of(characters), unread.size()));
}

void skipComment(std::string_view& unread) {
  if (unread.starts_with('#')) skipUntil(unread, "\r\n");
}

Count takeNumber(std::string_view& unread) {
  for (skipComment(unread); !unread.empty() && kEndsOfWord.find(unread[0]) != std::string_view::npos;
       skipComment(unread)) {
    unread.remove_prefix(1);
  }
  if (unread.empty()) throw imageCutOff();
  const std::string_view word = unread.substr(0, unread.find_first_of(kEndsOfWord));
  unread.remove_prefix(word.size());
  const std::optional<Count> number = parseInteger(word);
  if (!number || *number < 0) throw imageUnreadable("\"{0}\" stands where a number should"_t(excerpt(word, 24)));
  return *number;
}

Count takeBytes(std::string_view& unread, Count count) {
  Count sample = 0;
  for (Count i = 0; i < count; ++i) sample = sample * 256 + static_cast<unsigned char>(unread[i]);
  unread.remove_prefix(count);
  return sample;
}

// One white space ends the header, since the first pixel may look like another. Windows programs write CR LF there.
void skipEndOfHeader(std::string_view& unread, Count pixelBytes) {
  skipComment(unread);
  if (std::ssize(unread) <= pixelBytes) throw imageCutOff();
  unread.remove_prefix(unread.starts_with("\r\n") && std::ssize(unread) > pixelBytes + 1 ? 2 : 1);
}

}  // namespace

Image decodePnm(std::string_view bytes) {
  const bool isText = bytes[1] == '2' || bytes[1] == '3';
  const bool isColour = bytes[1] == '3' || bytes[1] == '6';
  std::string_view unread = bytes.substr(2);
  const Count width = takeNumber(unread);
  const Count height = takeNumber(unread);
  requireImageFits(width, height);
  const Count maximum = takeNumber(unread);
  if (maximum < 1 || maximum > kLargestMaximum) {
    throw imageUnreadable("its maximum value {0} is not from 1 to {1}"_t(maximum, kLargestMaximum));
  }

  const Count samples = width * height * (isColour ? 3 : 1);
  const Count sampleBytes = maximum > 255 ? 2 : 1;
  if (std::ssize(unread) < samples) throw imageCutOff();
  if (!isText) skipEndOfHeader(unread, samples * sampleBytes);

  std::vector<std::uint8_t> scaled(maximum + 1);
  for (Count i = 0; i <= maximum; ++i) scaled[i] = static_cast<std::uint8_t>((i * 255 + maximum / 2) / maximum);
  const auto takeSample = [&] {
    const Count sample = isText ? takeNumber(unread) : takeBytes(unread, sampleBytes);
    if (sample > maximum) throw imageUnreadable("the value {0} is above its maximum of {1}"_t(sample, maximum));
    return scaled[sample];
  };
  Image image = blankImage(width, height);
  for (Count i = 0; i < width * height; ++i) {
    const std::uint8_t red = takeSample();
    const std::uint8_t rgba[] = {red, isColour ? takeSample() : red, isColour ? takeSample() : red, 255};
    setPixel(image, i, rgba);
  }
  return image;
}

}  // namespace gridlens
