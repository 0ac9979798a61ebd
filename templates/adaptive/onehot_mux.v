// Passes on the input that a one-hot select names.
module <{ style.prefix }>_onehot_mux #(
  parameter N = 2,
  parameter WIDTH = 1
) (
  input  wire [N-1:0]       select_i,
  input  wire [N*WIDTH-1:0] data_i,
  output reg  [WIDTH-1:0]   data_o
);

<% let (one_hot, words, chosen) = ("select_i", "data_i", "data_o") -%>
<% include "router/and_or.v" %>

endmodule
