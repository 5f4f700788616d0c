# Run by biotope_embed: writes the text files under FOLDER to OUTPUT as C++.
file(GLOB_RECURSE names RELATIVE ${FOLDER} ${FOLDER}/*)
list(SORT names)
set(entries "")
foreach(name IN LISTS names)
  file(READ ${FOLDER}/${name} text)
  string(APPEND entries "{\"${name}\", R\"embedded(${text})embedded\"},\n")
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
