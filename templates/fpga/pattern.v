// A beat's payload and tlast, as a hash of its source, destination, packet number (lap) and
// position. Source and checker each compute it, so no header is needed, even with a 1-bit payload.
module <{ shape.top }>_pattern (
  input  wire [30:0] salt_i,
  input  wire [<{ shape.source_bits - 1 }>:0] source_i,
  input  wire [<{ shape.dest_bits - 1 }>:0] dest_i,
  input  wire [<{ shape.lap_bits - 1 }>:0] lap_i,
  input  wire [2:0] beat_i,
  output reg  [<{ shape.data_bits - 1 }>:0] data_o,
  output wire last_o
);

  localparam KEY_BITS = <{ shape.source_bits }> + <{ shape.dest_bits }> + <{ shape.lap_bits }> + 3;
<%- if shape.broadcast %>

  // In a round of broadcasts, all destinations get the same packets.
  wire [<{ shape.dest_bits - 1 }>:0] dest = &salt_i[16:15] ? <{ shape.dest_bits }>'d0 : dest_i;
<%- endif %>

<% if !shape.keeps_order %>  // Packets may overtake each other here, so those of every lap look alike.
<% endif %>  wire [KEY_BITS-1:0] key = {lap_i<% if !shape.keeps_order %> & <{ shape.lap_bits }>'d0<% endif %>, <% if shape.broadcast %>dest<% else %>dest_i<% endif %>, source_i, beat_i};

  // Each bit of `coins` is the parity of a random subset of the key's bits, so any two keys give
  // different values in half of all rounds.
  reg [1:0] coins;
  reg [7:0] folded;
  integer k;
  always @* begin
    coins = salt_i[30:29];
    folded = salt_i[28:21];
    for (k = 0; k < KEY_BITS; k = k + 1) begin
      coins = coins ^ ({2{key[k]}} & {salt_i[(k + 15) % 31], salt_i[k % 31]});
      folded[k % 8] = folded[k % 8] ^ key[k];
    end
    folded[0] = coins[0] ^ salt_i[21];
  end

  // Each byte is inverted or not by its own bit of the salt, so that crossed wires show.
  integer b;
  always @* begin
    for (b = 0; b < <{ shape.data_bits }>; b = b + 1) data_o[b] = folded[b % 8] ^ salt_i[b / 8 % 21];
  end

  assign last_o = &coins || beat_i == 3'd<{ shape.longest - 1 }>;

endmodule
