//! The classes that MIscore gives to terms of the PSI-MI ontology (HUPO-PSI), up to
//! MI:2404. A term has the class of its ancestor, named beside each list.

/// A class of detection methods or of types of interaction.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Class {
    Biochemical,
    Biophysical,
    Complementation,
    Imaging,
    PostTranscriptional,
    /// Of methods and of types.
    Genetic,
    Colocalisation,
    Association,
    PhysicalAssociation,
    Direct,
}

/// A class, the numbers of its terms, and words for terms that have no number or a newer one.
type Terms = (Option<Class>, &'static [u16], &'static str);

/// Earlier classes claim a name first: "fluorescence microscopy" is imaging, not biophysics.
/// MI:0809, which is both biophysical and a complementation assay, counts as the latter.
const METHODS: [Terms; 7] = [
    // MI:0090
    (
        Some(Class::Complementation),
        &[
            10, 11, 14, 18, 90, 97, 111, 112, 231, 232, 369, 370, 397, 398, 399, 432, 437, 438,
            588, 655, 726, 727, 728, 809, 895, 916, 1037, 1111, 1112, 1113, 1203, 1204, 1320, 1321,
            1356, 2215, 2277, 2323, 2361,
        ],
        "hybrid|complementation|reconstruction|recruitment|mappit|split |tox-r|pca",
    ),
    // MI:0255
    (
        Some(Class::PostTranscriptional),
        &[255, 256, 257, 1192, 2285],
        "post transcriptional|post-transcriptional|rna interference|antisense",
    ),
    // MI:0254
    (
        Some(Class::Genetic),
        &[254, 439, 441, 2224],
        "genetic|synthetic|dosage|phenotypic|random spore",
    ),
    // MI:0428
    (
        Some(Class::Imaging),
        &[
            20, 40, 410, 416, 426, 428, 663, 827, 872, 1024, 2213, 2338, 2339, 2340, 2365,
        ],
        "microscopy|imaging|tomography|localization|localisation",
    ),
    // MI:0013
    (
        Some(Class::Biophysical),
        &[
            9, 12, 13, 16, 17, 38, 41, 42, 43, 51, 52, 53, 54, 55, 65, 67, 69, 71, 77, 99, 104,
            107, 114, 115, 420, 425, 509, 510, 511, 824, 825, 826, 859, 888, 891, 893, 894, 905,
            921, 928, 938, 943, 944, 964, 965, 966, 968, 969, 976, 1016, 1030, 1038, 1086, 1103,
            1104, 1219, 1235, 1238, 1246, 1247, 1311, 1342, 2169, 2170, 2171, 2196, 2290, 2291,
            2292, 2318, 2319, 2348,
        ],
        "biophysical|crystal|resonance|calorimetry|scattering|spectroscopy|fluoresc|dichroism|\
         interferometry|thermophoresis|luminescen|diffraction|scintillation|\
         mass spectrometry stud|thermal shift|fret",
    ),
    // MI:0401
    (
        Some(Class::Biochemical),
        &[
            4, 6, 7, 8, 19, 27, 28, 29, 30, 31, 34, 47, 48, 49, 66, 73, 81, 84, 89, 91, 92, 95, 96,
            98, 108, 225, 226, 227, 276, 400, 401, 402, 404, 405, 406, 411, 412, 413, 415, 417,
            419, 423, 424, 430, 434, 435, 440, 508, 512, 513, 514, 515, 516, 602, 603, 604, 605,
            606, 657, 676, 678, 695, 696, 697, 698, 699, 700, 729, 807, 808, 813, 814, 841, 858,
            870, 879, 880, 887, 889, 892, 899, 900, 901, 920, 946, 947, 949, 953, 963, 972, 979,
            982, 983, 984, 989, 990, 991, 992, 993, 994, 995, 996, 997, 998, 999, 1000, 1001, 1002,
            1003, 1004, 1005, 1006, 1007, 1008, 1009, 1010, 1011, 1017, 1019, 1022, 1026, 1028,
            1029, 1031, 1034, 1035, 1036, 1087, 1137, 1138, 1142, 1145, 1147, 1183, 1184, 1187,
            1189, 1190, 1191, 1211, 1218, 1229, 1232, 1236, 1249, 1252, 1309, 1312, 1313, 1314,
            1325, 1352, 1354, 2167, 2168, 2188, 2189, 2191, 2192, 2193, 2194, 2195, 2197, 2198,
            2199, 2216, 2281, 2283, 2288, 2289, 2329, 2355, 2404,
        ],
        "biochemical|precipitation|affinity|pull down|chromatography|cross-link|crosslink|array|\
         display|western|enzym|ase assay|sedimentation|migration|electrophore|purification|\
         fractionation|sieving|proximity|binding|solid phase|footprinting|reconstituted|protein-",
    ),
    // Predictions, inferences and the rest of MI:0001
    (
        None,
        &[
            1, 24, 26, 35, 36, 37, 45, 46, 57, 58, 63, 64, 85, 87, 100, 101, 105, 110, 362, 363,
            364, 686, 1088, 1089, 1176, 1177, 1178, 2222, 2223, 2231,
        ],
        "",
    ),
];

const TYPES: [Terms; 6] = [
    // MI:2383, which holds MI:0208 and BioGRID's own kinds
    (
        Some(Class::Genetic),
        &[
            208, 794, 795, 796, 797, 932, 933, 935, 1271, 1272, 1273, 1274, 1276, 1277, 1278, 1279,
            1280, 1281, 1282, 1283, 1284, 1286, 1287, 1288, 1290, 1291, 1292, 1293, 1294, 1295,
            2366, 2367, 2368, 2369, 2370, 2371, 2372, 2373, 2374, 2375, 2376, 2377, 2378, 2379,
            2380, 2381, 2382, 2383, 2384, 2385, 2386, 2387, 2388, 2389, 2390, 2391, 2392, 2393,
            2394, 2395, 2396, 2397, 2398, 2399, 2400, 2401, 2402,
        ],
        "genetic|synthetic|suppress|dosage|phenotypic|epistasis",
    ),
    // MI:0403
    (
        Some(Class::Colocalisation),
        &[403, 2364],
        "colocali|co-locali|proximity",
    ),
    // MI:0407
    (
        Some(Class::Direct),
        &[
            192, 193, 194, 195, 197, 198, 199, 200, 201, 202, 203, 204, 206, 207, 209, 210, 211,
            212, 213, 214, 216, 217, 220, 407, 408, 414, 556, 557, 558, 559, 566, 567, 568, 569,
            570, 571, 572, 701, 844, 871, 881, 882, 883, 902, 910, 945, 971, 985, 986, 987, 1027,
            1126, 1127, 1139, 1140, 1143, 1146, 1148, 1230, 1237, 1250, 1251, 1310, 1327, 1355,
            2252, 2263, 2272, 2273, 2280, 2356,
        ],
        "direct|reaction|cleavage|covalent|disulfide|ylation",
    ),
    (Some(Class::PhysicalAssociation), &[915], "physical"),
    (Some(Class::Association), &[914], "association"),
    // The rest of MI:0190
    (None, &[190, 1110, 2232, 2286], ""),
];

/// A PSI-MI term as a file gives it.
#[derive(Clone, Copy, Debug)]
pub struct Term<'a> {
    /// "0018" for MI:0018; anything else where it has none.
    pub number: &'a str,
    pub name: &'a str,
}

impl<'a> Term<'a> {
    /// What two spellings of one term have in common.
    pub fn key(self) -> &'a str {
        match self.number.parse::<u16>() {
            Ok(1..) => self.number,
            _ => self.name,
        }
    }

    fn class(self, classes: &[Terms]) -> Option<Class> {
        let (number, name) = (self.number.parse().unwrap_or(0), self.name.to_lowercase());
        let is_numbered = |terms: &&Terms| terms.1.contains(&number);
        let is_named = |terms: &&Terms| {
            terms
                .2
                .split_terminator('|')
                .any(|word| name.contains(word))
        };
        let numbered = classes.iter().find(is_numbered);
        numbered.or_else(|| classes.iter().find(is_named))?.0
    }

    pub fn as_method(self) -> Option<Class> {
        self.class(&METHODS)
    }

    pub fn as_type(self) -> Option<Class> {
        self.class(&TYPES)
    }
}
