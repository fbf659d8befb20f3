// Windows reads TIFF itself, with its imaging component.

#include <wincodec.h>
#include <wrl/client.h>

#include "app/io/image_decoders.h"

namespace gridlens {
namespace {

using Microsoft::WRL::ComPtr;

void require(HRESULT result) {
  if (result == E_OUTOFMEMORY) throw std::bad_alloc();
  if (result == WINCODEC_ERR_STREAMREAD) throw imageCutOff();
  if (FAILED(result)) throw imageDamaged();
}

struct Com {
  ~Com() {
    if (isOurs) CoUninitialize();
  }
  bool isOurs = SUCCEEDED(CoInitializeEx(nullptr, COINIT_APARTMENTTHREADED));
};

int orientationOf(IWICBitmapFrameDecode& frame) {
  ComPtr<IWICMetadataQueryReader> tags;
  PROPVARIANT value{};
  if (FAILED(frame.GetMetadataQueryReader(&tags)) || FAILED(tags->GetMetadataByName(L"/ifd/{ushort=274}", &value)))
    return 1;
  const int orientation = value.vt == VT_UI2 ? value.uiVal : 1;
  PropVariantClear(&value);
  return orientation;
}

}  // namespace

Image decodeTiff(std::string_view bytes) {
  const Com com;
  ComPtr<IWICImagingFactory> factory;
  ComPtr<IWICStream> stream;
  ComPtr<IWICBitmapDecoder> decoder;
  ComPtr<IWICBitmapFrameDecode> frame;
  ComPtr<IWICBitmapSource> converted;
  require(CoCreateInstance(CLSID_WICImagingFactory, nullptr, CLSCTX_INPROC_SERVER, IID_PPV_ARGS(&factory)));
  require(factory->CreateStream(&stream));
  require(stream->InitializeFromMemory(reinterpret_cast<BYTE*>(const_cast<char*>(bytes.data())),
                                       static_cast<DWORD>(bytes.size())));
  require(factory->CreateDecoder(GUID_ContainerFormatTiff, nullptr, &decoder));
  require(decoder->Initialize(stream.Get(), WICDecodeMetadataCacheOnDemand));
  require(decoder->GetFrame(0, &frame));
  UINT width = 0;
  UINT height = 0;
  require(frame->GetSize(&width, &height));
  Image image = blankImage(width, height);
  std::vector<std::uint8_t> pixels(4 * image.pixels.size());
  require(WICConvertBitmapSource(GUID_WICPixelFormat32bppBGRA, frame.Get(), &converted));
  require(converted->CopyPixels(nullptr, 4 * width, static_cast<UINT>(pixels.size()), pixels.data()));
  for (Count i = 0; i < std::ssize(image.pixels); ++i) {
    std::swap(pixels[4 * i], pixels[4 * i + 2]);
    setPixel(image, i, &pixels[4 * i]);
  }
  return upright(std::move(image), orientationOf(*frame.Get()));
}

}  // namespace gridlens
