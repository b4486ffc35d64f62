"""Named sets of diseases."""

# miCancerna's 20 cancers. Each counts with its descendants, and is shown as its first descriptor.
NCI20: dict[str, tuple[str, ...]] = {
    "Bladder cancer": ("D001749",),
    "Brain cancer": ("D001932",),
    "Breast cancer": ("D001943",),
    "Cervix cancer": ("D002583",),
    "Colorectal cancer": ("D015179",),
    "Esophageal cancer": ("D004938",),
    "Kidney cancer": ("D007680",),
    "Leukemia": ("D007938",),
    "Liver cancer": ("D008113",),
    "Lung cancer": ("D008175",),
    "Melanoma": ("D008545",),
    "Myeloma": ("D009101",),
    "Non-Hodgkin lymphoma": ("D008228",),
    "Oral cancer": ("D009062",),
    "Ovarian cancer": ("D010051",),
    "Pancreatic cancer": ("D010190",),
    "Prostate cancer": ("D011471",),
    "Stomach cancer": ("D013274",),
    "Thyroid cancer": ("D013964",),
    # Uterine Neoplasms would take in the cervix, which the panel lists apart.
    "Uterine cancer": ("D016889",),
}
