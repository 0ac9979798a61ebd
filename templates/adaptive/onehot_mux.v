// Passes on the input that a one-hot select names.
module <{ style.prefix }>_onehot_mux #(
  parameter N = 2,
  parameter WIDTH = 1
) (
  input  wire [N-1:0]       select_i,
  input  wire [N*WIDTH-1:0] data_i,
  output reg  [WIDTH-1:0]   data_o
);

  integer k;

  always @* begin
    data_o = {WIDTH{1'b0}};
    for (k = 0; k < N; k = k + 1) data_o = data_o | (data_i[k*WIDTH +: WIDTH] & {WIDTH{select_i[k]}});
  end

endmodule
