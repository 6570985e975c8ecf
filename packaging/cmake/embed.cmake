# Writes OUTPUT, the definition of builtinFiles(), from every file in FOLDER.
file(GLOB_RECURSE paths RELATIVE ${FOLDER} ${FOLDER}/*)
list(SORT paths)
list(LENGTH paths count)
set(entries "")
foreach(path ${paths})
    file(READ ${FOLDER}/${path} hex HEX)
    file(SIZE ${FOLDER}/${path} size)
    string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
    string(APPEND entries "    {\"${path}\", {\"${escaped}\", ${size}}},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"twin/core/builtin_files.h\"
constexpr rhodes::BuiltinFile files[${count}] = {\n${entries}};
std::span<const rhodes::BuiltinFile> rhodes::builtinFiles() { return files; }\n")
