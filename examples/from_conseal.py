"""Moving from jpeglib, conseal and sealwatch: python from_conseal.py COVER.jpg STEGO.jpg

Each comment gives the call that the next lines replace.
"""

import sys

import numpy as np

import stegpool

# jpeg = jpeglib.read_dct(path); jpeg.Y; jpeg.qt[0]
jpeg = stegpool.read_jpeg(sys.argv[1])
cover = jpeg.luminance
print("coefficients", jpeg.Y.shape, "under a table of", cover.quant.shape)

# pixels = jpeglib.read_spatial(path).spatial[..., 0]
print("pixels", cover.decompress(rounded=True).shape)

# conseal.tools.nzAC(jpeg.Y)
print("non-zero AC coefficients", cover.nonzero_ac)

# rho_p1, rho_m1 = conseal.juniward.compute_cost_adjusted(x0=pixels, y0=jpeg.Y, qt=jpeg.qt[0])
rho = stegpool.costs(cover, "juniward")

# (p_p1, p_m1), lbda = conseal.simulate._ternary.probability((rho_p1, rho_m1), alpha=0.4, n=nzac)
print(stegpool.optimal_embedding(cover, "0.4bpnzac", rho))

# jpeg.Y = conseal.juniward.simulate_single_channel(pixels, jpeg.Y, jpeg.qt[0], 0.4, seed=1)
jpeg.luminance = stegpool.simulate_image(cover, "0.4bpnzac", "juniward", seed=1)
print("changes", np.count_nonzero(cover.coefficients != jpeg.Y))

# jpeg.write_dct(stego_path)
jpeg.save(sys.argv[2])

# sealwatch.gfr.extract_from_file(stego_path, qf=75).ravel()
print("features", stegpool.features(sys.argv[2], "gfr").shape)

# conseal only simulates. Any costs, here your own, can also really carry a message.
message = np.random.default_rng(0).integers(0, 2, 1000)
code = stegpool.TrellisCode(key=1)
stego, lengths = code.embed(cover, message, np.sqrt(rho))
print("the message came back:", np.array_equal(code.extract(stego, lengths), message))
