#include <rastrum/color.h>

// The values are written once, as the header's macros, which here become plain initialisers.
#undef RST_LITERAL
// clang-format off
#define RST_LITERAL(type, ...) {__VA_ARGS__}
// clang-format on

static const struct {
    char name[24];
    rst_color color;
} named_colors[] = {
    {"Transparent", RST_TRANSPARENT},
    {"AliceBlue", RST_ALICE_BLUE},
    {"AntiqueWhite", RST_ANTIQUE_WHITE},
    {"Aqua", RST_AQUA},
    {"Aquamarine", RST_AQUAMARINE},
    {"Azure", RST_AZURE},
    {"Beige", RST_BEIGE},
    {"Bisque", RST_BISQUE},
    {"Black", RST_BLACK},
    {"BlanchedAlmond", RST_BLANCHED_ALMOND},
    {"Blue", RST_BLUE},
    {"BlueViolet", RST_BLUE_VIOLET},
    {"Brown", RST_BROWN},
    {"BurlyWood", RST_BURLY_WOOD},
    {"CadetBlue", RST_CADET_BLUE},
    {"Chartreuse", RST_CHARTREUSE},
    {"Chocolate", RST_CHOCOLATE},
    {"Coral", RST_CORAL},
    {"CornflowerBlue", RST_CORNFLOWER_BLUE},
    {"Cornsilk", RST_CORNSILK},
    {"Crimson", RST_CRIMSON},
    {"Cyan", RST_CYAN},
    {"DarkBlue", RST_DARK_BLUE},
    {"DarkCyan", RST_DARK_CYAN},
    {"DarkGoldenrod", RST_DARK_GOLDENROD},
    {"DarkGray", RST_DARK_GRAY},
    {"DarkGreen", RST_DARK_GREEN},
    {"DarkKhaki", RST_DARK_KHAKI},
    {"DarkMagenta", RST_DARK_MAGENTA},
    {"DarkOliveGreen", RST_DARK_OLIVE_GREEN},
    {"DarkOrange", RST_DARK_ORANGE},
    {"DarkOrchid", RST_DARK_ORCHID},
    {"DarkRed", RST_DARK_RED},
    {"DarkSalmon", RST_DARK_SALMON},
    {"DarkSeaGreen", RST_DARK_SEA_GREEN},
    {"DarkSlateBlue", RST_DARK_SLATE_BLUE},
    {"DarkSlateGray", RST_DARK_SLATE_GRAY},
    {"DarkTurquoise", RST_DARK_TURQUOISE},
    {"DarkViolet", RST_DARK_VIOLET},
    {"DeepPink", RST_DEEP_PINK},
    {"DeepSkyBlue", RST_DEEP_SKY_BLUE},
    {"DimGray", RST_DIM_GRAY},
    {"DodgerBlue", RST_DODGER_BLUE},
    {"Firebrick", RST_FIREBRICK},
    {"FloralWhite", RST_FLORAL_WHITE},
    {"ForestGreen", RST_FOREST_GREEN},
    {"Fuchsia", RST_FUCHSIA},
    {"Gainsboro", RST_GAINSBORO},
    {"GhostWhite", RST_GHOST_WHITE},
    {"Gold", RST_GOLD},
    {"Goldenrod", RST_GOLDENROD},
    {"Gray", RST_GRAY},
    {"Green", RST_GREEN},
    {"GreenYellow", RST_GREEN_YELLOW},
    {"Honeydew", RST_HONEYDEW},
    {"HotPink", RST_HOT_PINK},
    {"IndianRed", RST_INDIAN_RED},
    {"Indigo", RST_INDIGO},
    {"Ivory", RST_IVORY},
    {"Khaki", RST_KHAKI},
    {"Lavender", RST_LAVENDER},
    {"LavenderBlush", RST_LAVENDER_BLUSH},
    {"LawnGreen", RST_LAWN_GREEN},
    {"LemonChiffon", RST_LEMON_CHIFFON},
    {"LightBlue", RST_LIGHT_BLUE},
    {"LightCoral", RST_LIGHT_CORAL},
    {"LightCyan", RST_LIGHT_CYAN},
    {"LightGoldenrodYellow", RST_LIGHT_GOLDENROD_YELLOW},
    {"LightGray", RST_LIGHT_GRAY},
    {"LightGreen", RST_LIGHT_GREEN},
    {"LightPink", RST_LIGHT_PINK},
    {"LightSalmon", RST_LIGHT_SALMON},
    {"LightSeaGreen", RST_LIGHT_SEA_GREEN},
    {"LightSkyBlue", RST_LIGHT_SKY_BLUE},
    {"LightSlateGray", RST_LIGHT_SLATE_GRAY},
    {"LightSteelBlue", RST_LIGHT_STEEL_BLUE},
    {"LightYellow", RST_LIGHT_YELLOW},
    {"Lime", RST_LIME},
    {"LimeGreen", RST_LIME_GREEN},
    {"Linen", RST_LINEN},
    {"Magenta", RST_MAGENTA},
    {"Maroon", RST_MAROON},
    {"MediumAquamarine", RST_MEDIUM_AQUAMARINE},
    {"MediumBlue", RST_MEDIUM_BLUE},
    {"MediumOrchid", RST_MEDIUM_ORCHID},
    {"MediumPurple", RST_MEDIUM_PURPLE},
    {"MediumSeaGreen", RST_MEDIUM_SEA_GREEN},
    {"MediumSlateBlue", RST_MEDIUM_SLATE_BLUE},
    {"MediumSpringGreen", RST_MEDIUM_SPRING_GREEN},
    {"MediumTurquoise", RST_MEDIUM_TURQUOISE},
    {"MediumVioletRed", RST_MEDIUM_VIOLET_RED},
    {"MidnightBlue", RST_MIDNIGHT_BLUE},
    {"MintCream", RST_MINT_CREAM},
    {"MistyRose", RST_MISTY_ROSE},
    {"Moccasin", RST_MOCCASIN},
    {"NavajoWhite", RST_NAVAJO_WHITE},
    {"Navy", RST_NAVY},
    {"OldLace", RST_OLD_LACE},
    {"Olive", RST_OLIVE},
    {"OliveDrab", RST_OLIVE_DRAB},
    {"Orange", RST_ORANGE},
    {"OrangeRed", RST_ORANGE_RED},
    {"Orchid", RST_ORCHID},
    {"PaleGoldenrod", RST_PALE_GOLDENROD},
    {"PaleGreen", RST_PALE_GREEN},
    {"PaleTurquoise", RST_PALE_TURQUOISE},
    {"PaleVioletRed", RST_PALE_VIOLET_RED},
    {"PapayaWhip", RST_PAPAYA_WHIP},
    {"PeachPuff", RST_PEACH_PUFF},
    {"Peru", RST_PERU},
    {"Pink", RST_PINK},
    {"Plum", RST_PLUM},
    {"PowderBlue", RST_POWDER_BLUE},
    {"Purple", RST_PURPLE},
    {"Red", RST_RED},
    {"RosyBrown", RST_ROSY_BROWN},
    {"RoyalBlue", RST_ROYAL_BLUE},
    {"SaddleBrown", RST_SADDLE_BROWN},
    {"Salmon", RST_SALMON},
    {"SandyBrown", RST_SANDY_BROWN},
    {"SeaGreen", RST_SEA_GREEN},
    {"SeaShell", RST_SEA_SHELL},
    {"Sienna", RST_SIENNA},
    {"Silver", RST_SILVER},
    {"SkyBlue", RST_SKY_BLUE},
    {"SlateBlue", RST_SLATE_BLUE},
    {"SlateGray", RST_SLATE_GRAY},
    {"Snow", RST_SNOW},
    {"SpringGreen", RST_SPRING_GREEN},
    {"SteelBlue", RST_STEEL_BLUE},
    {"Tan", RST_TAN},
    {"Teal", RST_TEAL},
    {"Thistle", RST_THISTLE},
    {"Tomato", RST_TOMATO},
    {"Turquoise", RST_TURQUOISE},
    {"Violet", RST_VIOLET},
    {"Wheat", RST_WHEAT},
    {"White", RST_WHITE},
    {"WhiteSmoke", RST_WHITE_SMOKE},
    {"Yellow", RST_YELLOW},
    {"YellowGreen", RST_YELLOW_GREEN},
};

_Static_assert(sizeof named_colors / sizeof named_colors[0] == RST_NAMED_COLOR_COUNT, "the count");

// tolower would follow the locale.
static int lower_case(char letter)
{
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

static bool same_name(const char *given, const char *known)
{
    for (; *given; given++) {
        if (*given == ' ' || *given == '_' || *given == '-') continue;
        if (lower_case(*given) != lower_case(*known++)) return false;
    }
    return !*known;
}

bool rst_color_from_name(const char *name, rst_color *color)
{
    for (size_t i = 0; i < RST_NAMED_COLOR_COUNT; i++) {
        if (!same_name(name, named_colors[i].name)) continue;
        *color = named_colors[i].color;
        return true;
    }
    return false;
}

const char *rst_color_name(size_t index)
{
    return index < RST_NAMED_COLOR_COUNT ? named_colors[index].name : NULL;
}
