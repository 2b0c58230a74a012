#include "media/unsupported_formats.hpp"

#include <span>

#include "core/strings.hpp"
#include "media/decoding.hpp"
#include "media/table/table.hpp"

namespace cleave {
namespace {

using namespace std::string_view_literals;

/// A format that cleave does not read, with advice on converting it.
struct UnsupportedFormat {
    std::string_view name, remedy;
};

constexpr std::string_view draw_it = "export it as a PNG", unpack_it = "unpack it first",
                           save_as_png = "save it as PNG or TIFF";
constexpr UnsupportedFormat dicom_file{"a DICOM file",
                                       "save its pixels as .npy, with pydicom and numpy.save"},
    camera_raw_file{"a camera raw file", "develop it into a TIFF, with darktable or RawTherapee"},
    nifti_file{"a NIfTI volume", "save it as .npy, with nibabel and numpy.save"},
    netcdf_file{"a NetCDF file", "save one variable as .npy, with xarray and numpy.save"},
    svg_file{"an SVG drawing", "make a PNG of it with rsvg-convert"};

struct UnsupportedSignature {
    std::string_view mark;
    UnsupportedFormat format;
    std::size_t offset = 0;
};

/// These formats may start as text, so their signatures are long enough that no table starts with one.
constexpr auto text_signatures = std::to_array<UnsupportedSignature>({
    {"SIMPLE  =", {"a FITS file", "save its data as .npy, with astropy.io.fits and numpy.save"}},
    {"%PDF-", {"a PDF document", "make a PNG of a page with pdftoppm -png"}},
    {"%!PS", {"a PostScript document", draw_it}},
    {"NRRD000", {"an NRRD volume", "save it as .npy, with pynrrd and numpy.save"}},
    {"ObjectType = Image", {"a MetaImage volume", "save it as TIFF, with ITK or Fiji"}},
    {"# vtk DataFile", {"a VTK file", "save one array as .npy, with pyvista and numpy.save"}},
    {"PDS_VERSION_ID", {"a PDS image", "make a TIFF of it with gdal_translate"}},
    {"/* XPM */", {"an XPM picture", save_as_png}},
});

constexpr auto binary_signatures = std::to_array<UnsupportedSignature>({
    {"DICM", dicom_file, 128},
    {"MATLAB ", {"a MATLAB file", "save one array as CSV, with writematrix"}},
    {"\x89HDF\r\n", {"an HDF5 or NetCDF-4 file", "save one dataset as .npy, with h5py and numpy.save"}},
    {"\x0e\x03\x13\x01", {"an HDF4 file", "make a TIFF of it with gdal_translate"}},
    {"CDF\1", netcdf_file},
    {"CDF\2", netcdf_file},
    {"CDF\5", netcdf_file},
    {"GRIB", {"a GRIB file", "make a TIFF of it with gdal_translate"}},
    {"\x1c\2\0\0n+2\0"sv, nifti_file},
    {"\0\0\2\x1cn+2\0"sv, nifti_file},
    {"ZISRAWFILE", {"a Zeiss CZI file", "save it as TIFF, with Fiji"}},
    {"\xda\xce\xbe\x0a", {"a Nikon ND2 file", "save it as TIFF, with Fiji"}},
    {"PAR1", {"a Parquet table", "save it as CSV"}},
    {"SQLite format 3", {"an SQLite database", "save one table as CSV"}},
    {"\xd0\xcf\x11\xe0", {"a compound document, as .xls files are", "save a spreadsheet as CSV"}},
    {"PK\3\4",
     {"a zip archive, as .npz files are",
      "unzip it, or save one array with numpy.save. Save a spreadsheet as CSV"}},
    {"\x1f\x8b\x08", {"compressed with gzip", "unpack it with gunzip"}},
    {"1AY&SY", {"compressed with bzip2", "unpack it with bunzip2"}, 4},
    {"\xfd\x37zXZ", {"compressed with xz", "unpack it with unxz"}},
    {"\x28\xb5\x2f\xfd", {"compressed with Zstandard", "unpack it with unzstd"}},
    {"7z\xbc\xaf", {"a 7-Zip archive", unpack_it}},
    {"Rar!\x1a", {"a RAR archive", unpack_it}},
    {"CR\2\0"sv, camera_raw_file, 8},
    {"ftypcrx ", camera_raw_file, 4},
    {"HEAPCCDR", camera_raw_file, 6},
    {"FUJIFILMCCD-RAW", camera_raw_file},
    {"IIRO", camera_raw_file},
    {"IIRS", camera_raw_file},
    {"MMOR", camera_raw_file},
    {"IIU\0"sv, camera_raw_file},
    {"\0MRM"sv, camera_raw_file},
    {"FOVb", camera_raw_file},
    {"gimp xcf", {"a GIMP document", draw_it}},
    {"icns", {"an Apple icon", save_as_png}},
    {"DDS |", {"a DDS texture", save_as_png}},
    {"\xabKTX", {"a KTX texture", save_as_png}},
    {"II\xbc\1", {"a JPEG XR picture", save_as_png}},
    {"\x80\x2a\x5f\xd7", {"a Cineon picture", "make a TIFF of it with oiiotool"}},
});

/// These signatures are so far into the file that another format's pixels or text could contain them by
/// chance.
constexpr auto late_signatures = std::to_array<UnsupportedSignature>({
    {"n+1\0"sv, nifti_file, 344},
    {"ni1\0"sv, nifti_file, 344},
    {"MAP ", {"an MRC map", "save it as .npy, with mrcfile and numpy.save"}, 208},
    {"ustar", {"a tar archive", unpack_it}, 257},
});

[[noreturn]] void refuse_as(const UnsupportedFormat& format) {
    throw Error("it is {}; {}", format.name, format.remedy);
}

void refuse_any_of(std::span<const UnsupportedSignature> known, std::string_view head) {
    for (const auto& [mark, format, offset] : known)
        if (offset < head.size() && head.substr(offset).starts_with(mark)) refuse_as(format);
}

void refuse_markup(std::string_view head) {
    const std::string_view text = trimmed(head.substr(head.starts_with("\xef\xbb\xbf") ? 3 : 0, 4096));
    const bool is_markup = text.starts_with("<?xml") || text.starts_with("<!") || text.starts_with("<svg");
    if (text.starts_with("<html") || (is_markup && text.find("<html") != std::string_view::npos))
        refuse_as({"a web page", "save the picture or table itself"});
    if (is_markup && text.find("<svg") != std::string_view::npos) refuse_as(svg_file);
    if (text.starts_with("<?xml")) refuse_as({"an XML document", "save its numbers as CSV"});
    if (text.starts_with("#define ") && text.find("_bits[]") != std::string_view::npos)
        refuse_as({"an XBM picture", save_as_png});
}

/// A DICOM file that lacks its preamble starts with a tag of group 2 or 8, and names the standard soon after.
bool is_bare_dicom(std::string_view head) {
    const std::string_view start = head.substr(0, 1024);
    return (start.starts_with("\2\0"sv) || start.starts_with("\x08\0"sv) || start.starts_with("\0\x08"sv) ||
            start.starts_with("DICM")) &&
           (start.find("1.2.840.10008.") != std::string_view::npos ||
            start.find("ACR-NEMA") != std::string_view::npos);
}

bool is_windows_icon(std::string_view head) {
    return head.starts_with("\0\0\1\0"sv) && head.size() > 5 && head[4] != 0 && head[5] == 0;
}

/// Returns whether a TIFF directory holds raw sensor data. Most camera raw files are TIFFs whose first page
/// is a preview, with the sensor data in a subdirectory.
bool holds_sensor_values(const InputFile& file, std::endian order, std::size_t directory, bool is_first) {
    constexpr std::uint16_t photometric = 262, subdirectories = 330, dng_version = 50706;
    constexpr std::uint16_t colour_filter_array = 32803, linear_raw = 34892;
    constexpr std::size_t entry_bytes = 12, most_entries = 512, most_subdirectories = 8;
    const std::string table = file.read(directory, 2 + entry_bytes * most_entries);
    const std::size_t entries = table.size() >= 2 ? load<std::uint16_t>(table.data(), order) : 0;
    for (std::size_t at = 2; at < 2 + entries * entry_bytes && at + entry_bytes <= table.size();
         at += entry_bytes) {
        const auto tag = load<std::uint16_t>(&table[at], order),
                   value = load<std::uint16_t>(&table[at + 8], order);
        if (tag == dng_version ||
            (tag == photometric && (value == colour_filter_array || value == linear_raw)))
            return true;
        if (tag != subdirectories || !is_first) continue;
        const std::size_t count =
            std::min<std::size_t>(load<std::uint32_t>(&table[at + 4], order), most_subdirectories);
        const std::string places = count == 1
                                       ? table.substr(at + 8, 4)
                                       : file.read(load<std::uint32_t>(&table[at + 8], order), 4 * count);
        for (std::size_t i = 0; i + 4 <= places.size(); i += 4)
            if (holds_sensor_values(file, order, load<std::uint32_t>(&places[i], order), false)) return true;
    }
    return false;
}

bool is_raw_in_tiff(const InputFile& file, std::string_view head) {
    if (head.size() < 8 || !(head.starts_with("II*\0"sv) || head.starts_with("MM\0*"sv))) return false;
    const std::endian order = head[0] == 'I' ? std::endian::little : std::endian::big;
    return holds_sensor_values(file, order, load<std::uint32_t>(&head[4], order), true);
}

}  // namespace

void refuse_unsupported_format(const InputFile& file, std::string_view head) {
    refuse_any_of(text_signatures, head);
    if (is_table(head)) return refuse_markup(head);
    refuse_any_of(binary_signatures, head);
    if (is_bare_dicom(head)) refuse_as(dicom_file);
    if (is_raw_in_tiff(file, head)) refuse_as(camera_raw_file);
    if (is_windows_icon(head)) refuse_as({"a Windows icon", save_as_png});
}

void refuse_by_late_signature(std::string_view head) {
    refuse_any_of(late_signatures, head);
}

}  // namespace cleave
