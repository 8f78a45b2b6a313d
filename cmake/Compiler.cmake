set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

# Parsing library headers is most of the build, so sources are compiled in batches.
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 10)

find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()

# The hot loops are vectorised by hand, so -O3 would only lengthen the build. Assertions stay on.
set(CMAKE_CXX_FLAGS_RELEASE -O2)
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -Wno-psabi
                    -fno-math-errno -fno-semantic-interposition)
# Without the checkout's path in its objects, ccache serves any clone, such as the one pip makes.
add_compile_options(-fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=)
if(STEGPOOL_WERROR)
  add_compile_options(-Werror)
endif()
if(STEGPOOL_SANITIZE)
  set(CMAKE_CXX_FLAGS_RELEASE "-Og -g1")
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
endif()
