# Run by biotope_embed: writes the files under FOLDER to OUTPUT as C++.
file(GLOB_RECURSE names RELATIVE ${FOLDER} ${FOLDER}/*)
list(SORT names)
set(entries "")
foreach(name IN LISTS names)
  file(READ ${FOLDER}/${name} digits HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${digits}")
  file(SIZE ${FOLDER}/${name} size)
  string(APPEND entries "{\"${name}\", {\"${bytes}\", ${size}}},\n")
endforeach()
file(WRITE ${OUTPUT} "#include <vector>
#include \"sim/engine/embedded.hpp\"
namespace biotope {
std::span<const EmbeddedFile> ${FUNCTION}() {
static const std::vector<EmbeddedFile> files{
${entries}};
return files;
}
}
")
